/** Sends a form's changes to the compiler, which makes them in the text. */

import { batch, signal } from "@preact/signals";
import { ask } from "../../compiler/client";
import type { Edited, EntryName, Project, Slot } from "../../compiler/protocol";
import { chosenEntry } from "../../work/navigation";
import { complain } from "../../work/notices";
import { change, project } from "../../work/project";

type Step = { before: Project; after: Project | undefined; entry: EntryName | undefined };

/** How many changes are still on their way into the text. */
export const underWay = signal(0);
const steps = signal<Step[]>([]);
let queue: Promise<unknown> = Promise.resolve();
/** The entry whose form is on the screen. A new name reaches the changes that wait behind it. */
let shown = { entry: { kind: "", key: "" } };

export const isNamed = (one: EntryName | null | undefined, other: EntryName) =>
  one?.kind === other.kind && one.key === other.key;

export function showing({ kind, key }: EntryName): void {
  if (!isNamed(shown.entry, { kind, key })) shown = { entry: { kind, key } };
}

/** Each change is made to the text that the one before it left. */
function apply(
  work: (now: Project) => Promise<Edited>,
  then: (edited: Edited) => void,
  why?: string,
) {
  async function attempt(): Promise<void> {
    const before = project.peek();
    if (!before) return;
    const edited = await work(before);
    if (project.peek() !== before) return attempt();
    const earlier = canUndo(before) ? steps.peek() : [];
    batch(() => {
      change(edited.files, why);
      steps.value = [...earlier, { before, after: project.peek(), entry: chosenEntry.peek() }];
      then(edited);
    });
  }
  underWay.value++;
  queue = queue
    .then(attempt)
    .catch(complain)
    .finally(() => underWay.value--);
  return queue;
}

function choose({ entry }: Edited): void {
  chosenEntry.value = entry ?? undefined;
}

export function setSlot(slot: Slot, value: string | null): Promise<unknown> {
  const target = shown;
  return apply(
    (now) => ask("edit", { project: now, entry: target.entry, slot, value }),
    (edited) => {
      if (!edited.entry || isNamed(edited.entry, target.entry)) return;
      if (isNamed(chosenEntry.peek(), target.entry)) choose(edited);
      target.entry = edited.entry;
    },
  );
}

export const addEntry = (kind: string, like: string | null) =>
  apply((now) => ask("add", { project: now, kind, like }), choose);

export function removeEntry(name: string): Promise<unknown> {
  const target = shown;
  const work = (now: Project) => ask("remove", { project: now, entry: target.entry });
  return apply(work, choose, `Before ${name} was deleted`);
}

export const retitle = (title: string) =>
  apply(
    (now) => ask("retitle", { project: now, title }),
    () => undefined,
  );

export const canUndo = (now = project.value) => steps.value.at(-1)?.after === now;

export function undo(): void {
  const last = steps.value.at(-1);
  if (!last || !canUndo()) return;
  batch(() => {
    project.value = last.before;
    chosenEntry.value = last.entry;
    steps.value = steps.value.slice(0, -1);
  });
}
