/** A sheet, in a frame that can run no script and fetch nothing. */

import { useLayoutEffect, useRef } from "preact/hooks";

type Props = {
  html: string;
  title: string;
  /** Shows just the first element like this, and makes the frame its size. */
  only?: string;
  onPage?: (page: Document) => void;
};

function followLink(event: MouseEvent, page: Document): void {
  const address = (event.target as Element).closest("a")?.getAttribute("href");
  if (!address) return;
  event.preventDefault();
  if (address.startsWith("#")) {
    page.getElementById(decodeURIComponent(address.slice(1)))?.scrollIntoView();
  } else if (/^(https?|mailto):/i.test(address)) open(address, "_blank", "noopener,noreferrer");
}

export function Paper({ html, title, only, onPage }: Props) {
  const frame = useRef<HTMLIFrameElement>(null);
  const latest = useRef({ html, onPage });
  latest.current = { html, onPage };

  // Swapping the content, where reloading the frame would flash, keeps the reader's place.
  function draw() {
    const page = frame.current?.contentDocument;
    if (!frame.current || !page?.documentElement) return;
    const fresh = new DOMParser().parseFromString(latest.current.html, "text/html");
    const parts = only ? [...fresh.querySelectorAll(only)] : [];
    if (parts.length) {
      const main = fresh.createElement("main");
      main.style.cssText = "display:flex;flex-wrap:wrap;justify-content:center;gap:8px;padding:8px";
      main.replaceChildren(...parts);
      fresh.body.replaceChildren(main);
    }
    const top = page.documentElement.scrollTop;
    page.documentElement.lang = fresh.documentElement.lang;
    page.documentElement.replaceChildren(fresh.head, fresh.body);
    page.documentElement.scrollTop = top;
    page.onclick = (event) => followLink(event, page);
    if (only) {
      page.documentElement.style.overflow = "hidden";
      frame.current.style.height = `${page.documentElement.offsetHeight}px`;
    }
    latest.current.onPage?.(page);
  }

  useLayoutEffect(draw, [html]);
  return (
    <iframe
      ref={frame}
      class="paper"
      title={title}
      sandbox="allow-same-origin allow-modals"
      srcdoc="<!doctype html>"
      onLoad={draw}
    />
  );
}
