/** Which view is open, and what is chosen in it. */

import { signal } from "@preact/signals";
import type { EntryName, Stretch } from "../compiler/protocol";
import { goingTo, openFile, projectId } from "./project";

export const VIEWS = ["start", "build", "write", "book", "ask", "play", "share"] as const;
export type View = (typeof VIEWS)[number];

const named = () => VIEWS.find((each) => `#${each}` === location.hash);

export const view = signal<View | undefined>(named());
export const chosenEntry = signal<EntryName | undefined>(undefined);

addEventListener("hashchange", () => {
  view.value = named() ?? view.value;
});
projectId.subscribe(() => {
  chosenEntry.value = undefined;
});

export function go(to: View): void {
  view.value = to;
  location.hash = to;
}

export function goToText(path: string, { from, to }: Stretch): void {
  openFile.value = path;
  goingTo.value = { from, to };
  go("write");
}
