/** The sheets, live, to search, print and download. */

import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { boot } from "../boot";
import { ask } from "../compiler/client";
import { useAnswer } from "../compiler/hooks";
import type { SheetChoice } from "../compiler/protocol";
import { checked, errorsIn, outline } from "../work/checking";
import { complain } from "../work/notices";
import { project, projectId } from "../work/project";
import { download } from "../work/transfer";
import { Button } from "./parts/button";
import { Waiting } from "./parts/empty";
import { Select, Tick } from "./parts/fields";
import { Message } from "./parts/message";
import { Paper } from "./parts/paper";
import { Search } from "./parts/search";

const USUAL: SheetChoice = { layout: "book", entry: "", full: false, secrets: false, paper: "a4" };
const FORMS = [
  ["md", "Markdown"],
  ["html", "HTML"],
  ...(boot.home === "server" ? [["pdf", "PDF"] as const] : []),
  ["py", "Python module"],
] as const;

const choice = signal(USUAL);
/** The last good page, which outlives a change of view. */
const lastGood = signal<string | undefined>(undefined);
projectId.subscribe(() => {
  choice.value = USUAL;
  lastGood.value = undefined;
});

function choose(part: Partial<SheetChoice>): void {
  choice.value = { ...choice.value, ...part };
}

export function Book({ beside }: { beside?: boolean }) {
  const asked = project.value && { project: project.value, ...choice.value };
  const hasMistakes = errorsIn(checked.value?.problems ?? []).length > 0;
  // Until there has been a good page, one without the mistakes stands in for it.
  const partly = hasMistakes && !lastGood.value;
  const { value, refusal, busy } = useAnswer("sheet", asked && { ...asked, partly }, 250);
  const [page, setPage] = useState<{ document: Document } | undefined>(undefined);
  const [making, setMaking] = useState("");
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (value?.whole) lastGood.value = value.html;
  }, [value]);

  async function save(form: string, label: string) {
    if (!asked) return;
    menu.current?.removeAttribute("open");
    setMaking(label);
    await ask("download", { ...asked, form })
      .then(({ name, content }) => download(name, content))
      .catch(complain);
    setMaking("");
  }

  // The browser's own shortcut would print the toolbars around the sheet.
  useEffect(() => {
    const print = (event: KeyboardEvent) => {
      if (!page || event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      page.document.defaultView?.print();
    };
    const listeners = [document, page?.document];
    for (const each of listeners) each?.addEventListener("keydown", print);
    return () => {
      for (const each of listeners) each?.removeEventListener("keydown", print);
    };
  }, [page]);

  const partial = value?.whole === false ? value.html : undefined;
  const html = lastGood.value ?? partial;
  return (
    <section class="book" aria-label="The book" aria-busy={busy}>
      <div class="toolbar">
        <Choices brief={beside} />
        <Search page={page} />
        {!beside && (
          <>
            <Button disabled={!page} onClick={() => page?.document.defaultView?.print()}>
              Print
            </Button>
            <details class="menu" ref={menu}>
              <summary>{making ? `Making the ${making}…` : "Download"}</summary>
              <div>
                {FORMS.map(([form, label]) => (
                  <Button key={form} onClick={() => save(form, label)}>
                    {label}
                  </Button>
                ))}
              </div>
            </details>
          </>
        )}
      </div>
      {(refusal || partial) && (
        <p class="stale" role="status">
          {partial ? (
            <strong>This leaves out whatever has a mistake in it. </strong>
          ) : (
            html && <strong>This is the last good page. </strong>
          )}
          <Message words={refusal ?? ""} />{" "}
          {!beside && hasMistakes && <a href="#write">Mend it in Write.</a>}
        </p>
      )}
      {html ? (
        <Paper html={html} title="The sheet" onPage={(document) => setPage({ document })} />
      ) : (
        !refusal && <Waiting>Setting the type…</Waiting>
      )}
    </section>
  );
}

function Choices({ brief }: { brief: boolean | undefined }) {
  const { layout, entry, full, secrets, paper } = choice.value;
  const layouts = outline.value?.layouts ?? [];
  const entries = layouts.find((each) => each.name === layout)?.entries ?? [];
  return (
    <>
      <Select
        label="Layout"
        value={layout}
        options={layouts.map((each) => [each.name, each.label])}
        onChange={(name) => choose({ layout: name, entry: "" })}
      />
      {entries.length > 0 && (
        <Select
          label="For"
          value={entry}
          options={[["", "All"], ...entries.map((each): [string, string] => [each.key, each.name])]}
          onChange={(key) => choose({ entry: key })}
        />
      )}
      {!!outline.value?.bases.length && (
        <Tick value={full} onChange={(on) => choose({ full: on })}>
          With the whole game
        </Tick>
      )}
      {!brief && (
        <>
          <Tick value={secrets} onChange={(on) => choose({ secrets: on })}>
            Game master's copy
          </Tick>
          <Select
            label="Paper"
            value={paper}
            options={[
              ["a4", "A4"],
              ["letter", "Letter"],
            ]}
            onChange={(size) => choose({ paper: size })}
          />
        </>
      )}
    </>
  );
}
