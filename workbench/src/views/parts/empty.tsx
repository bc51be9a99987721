/** What a view shows when it has nothing else to. */

import type { ComponentChildren } from "preact";
import { checked } from "../../work/checking";
import { Message } from "./message";

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </section>
  );
}

export function Waiting({ children }: { children: string }) {
  return (
    <p class="waiting" role="status">
      {children}
    </p>
  );
}

/** For a view that needs the ruleset's outline, before there has been one. */
export function NoOutline() {
  if (!checked.value) return <Waiting>Reading the rules…</Waiting>;
  return (
    <Empty title="The rules have a mistake in them">
      <a href="#write">Write</a> shows where it is, and how to mend it.
    </Empty>
  );
}

export function Refused({ words }: { words: string | undefined }) {
  return words ? (
    <p class="refused" role="status">
      <Message words={words} />
    </p>
  ) : null;
}
