/** Sends a form's changes to the compiler, which makes them in the text. */

import { batch, signal } from "@preact/signals";
import { ask } from "../../compiler/client";
import type { Edited, EntryName, Project, Slot } from "../../compiler/protocol";
import { chosenEntry } from "../../work/navigation";
import { complain } from "../../work/notices";
import { change, project } from "../../work/project";

type Step = { before: Project; after: Project | undefined; entry: EntryName | undefined };

const steps = signal<Step[]>([]);
/** How many changes are still on their way into the text. */
export const underWay = signal(0);
let queue: Promise<unknown> = Promise.resolve();

/** Each change is made to the text that the one before it left. */
function apply(work: (now: Project) => Promise<Edited>, why?: string): Promise<unknown> {
  async function attempt(): Promise<void> {
    const before = project.peek();
    if (!before) return;
    const edited = await work(before);
    if (project.peek() !== before) return attempt();
    const entry = chosenEntry.peek();
    const same = edited.entry?.kind === entry?.kind && edited.entry?.key === entry?.key;
    batch(() => {
      change(edited.files, why);
      steps.value = [
        ...(canUndo(before) ? steps.peek() : []),
        { before, after: project.peek(), entry },
      ];
      if (!same) chosenEntry.value = edited.entry ?? undefined;
    });
  }
  underWay.value++;
  queue = queue
    .then(attempt)
    .catch(complain)
    .finally(() => underWay.value--);
  return queue;
}

export function setSlot(slot: Slot, value: string | null): Promise<unknown> {
  return apply((now) =>
    ask("edit", { project: now, entry: chosenEntry.peek() as EntryName, slot, value }),
  );
}

export const addEntry = (kind: string, like: string | null) =>
  apply((now) => ask("add", { project: now, kind, like }));

export const removeEntry = (entry: EntryName, name: string) =>
  apply((now) => ask("remove", { project: now, entry }), `Before ${name} was deleted`);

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
