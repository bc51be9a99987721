/** What the user should be told, above whichever view is open. */

import { signal } from "@preact/signals";
import { wordsFor } from "../compiler/transport";
import { projectId } from "./project";

export const notices = signal<string[]>([]);

export function notify(text: string): void {
  notices.value = [...notices.value.filter((each) => each !== text).slice(-2), text];
}

export function dismiss(text: string): void {
  notices.value = notices.value.filter((each) => each !== text);
}

export const complain = (error: unknown) => notify(wordsFor(error));

projectId.subscribe(() => {
  notices.value = [];
});
