/** Finds words in a sheet, and marks them without changing it. */

import { useEffect, useMemo, useState } from "preact/hooks";

const MARKS = `@media screen {
  ::highlight(found) { background: #ffe08a; color: #221c18 }
  ::highlight(current) { background: #7b2418; color: #fff }
}`;

function rangesOf(words: string, page: Document): Range[] {
  const pattern = new RegExp(
    words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/ +/g, "\\s+"),
    "gi",
  );
  const walker = page.createTreeWalker(page.querySelector("main") ?? page, NodeFilter.SHOW_TEXT);
  const found: Range[] = [];
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    for (const match of text.textContent?.matchAll(pattern) ?? []) {
      const range = page.createRange();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      found.push(range);
    }
  }
  return found;
}

function mark(page: Document, found: Range[], current: Range | undefined): void {
  const frame = page.defaultView;
  if (!frame?.Highlight) return;
  const sheet = new frame.CSSStyleSheet();
  sheet.replaceSync(MARKS);
  page.adoptedStyleSheets = [sheet];
  frame.CSS.highlights.set("found", new frame.Highlight(...found));
  frame.CSS.highlights.set("current", new frame.Highlight(...(current ? [current] : [])));
}

export function Search({ page }: { page: { document: Document } | undefined }) {
  const [words, setWords] = useState("");
  const [step, setStep] = useState(0);
  const found = useMemo(
    () => (page && words.trim() ? rangesOf(words.trim(), page.document) : []),
    [page, words],
  );
  const at = ((step % found.length) + found.length) % found.length;
  useEffect(() => page && mark(page.document, found, found[at]), [found, at]);
  useEffect(() => {
    found[at]?.startContainer.parentElement?.scrollIntoView({ block: "center" });
  }, [words, step]);
  return (
    <span class="search">
      <input
        type="search"
        aria-label="Search the sheet"
        placeholder="Search"
        enterkeyhint="next"
        value={words}
        onInput={({ currentTarget }) => {
          setWords(currentTarget.value);
          setStep(0);
        }}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && setStep(step + (shiftKey ? -1 : 1))}
      />
      <output>
        {words.trim() && (found.length ? `${at + 1} of ${found.length}` : "Not found")}
      </output>
    </span>
  );
}
