/** Saves as the user types, and notices what another tab or program has saved. */

import { effect, signal } from "@preact/signals";
import { boot } from "../boot";
import type { Content, Project } from "../compiler/protocol";
import { Refusal, wordsFor } from "../compiler/transport";
import { alike } from "./bytes";
import { keepVersion } from "./keepsakes";
import { notify } from "./notices";
import { change, project, projectId, show } from "./project";
import { shelf } from "./shelves";

export type Conflict = { path: string; theirs: Content };

export const unsaved = signal(false);
export const failure = signal<string | undefined>(undefined);
export const conflict = signal<Conflict | undefined>(undefined);
export const elsewhere = boot.home === "server" ? "on disk" : "in another tab";

const LOOK_EVERY = 1500;
const LAST_OPENED = `rulewright:${boot.place}:opened`;
let stored: Project["files"] = {};
let queue: Promise<unknown> = Promise.resolve();

/** Reads and writes take turns, so that one's own write is never taken for another's. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const turn = queue.then(job);
  queue = turn.catch(() => undefined);
  return turn;
}

const pending = () =>
  Object.entries(project.peek()?.files ?? {}).filter(([path, now]) => !alike(now, stored[path]));

async function save(): Promise<void> {
  try {
    for (const [path, content] of pending()) {
      if (path === conflict.peek()?.path) continue;
      if (!projectId.peek()) throw new Error("This browser lets the page keep nothing.");
      const { written, found } = await shelf.write(projectId.peek(), path, stored[path], content);
      if (written) stored = { ...stored, [path]: content };
      else if (found !== undefined && !conflict.peek()) {
        conflict.value = { path, theirs: found };
        await keep(path, content, `Yours, when it also changed ${elsewhere}`);
      }
    }
    failure.value = undefined;
  } catch (error) {
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    failure.value = full ? "This browser's storage is full." : wordsFor(error);
  }
  unsaved.value = pending().length > 0;
}

async function keep(path: string, content: Content, why: string): Promise<void> {
  if (typeof content === "string") await keepVersion(projectId.peek(), path, content, why);
}

async function takeOthersChanges(): Promise<void> {
  const found = projectId.peek() ? await shelf.read(projectId.peek()) : undefined;
  for (const [path, theirs] of Object.entries(found?.files ?? {})) {
    // A file with changes of its own is left for `save` to find the conflict.
    if (alike(theirs, stored[path]) || !alike(project.peek()?.files[path], stored[path])) continue;
    if (path in stored) notify(`${path} changed ${elsewhere}. What you had is in the history.`);
    stored = { ...stored, [path]: theirs };
    change({ [path]: theirs }, `Before it changed ${elsewhere}`);
  }
}

/** Either way, the other version goes into the history. */
export async function settle(side: "mine" | "theirs"): Promise<void> {
  const clash = conflict.peek();
  if (!clash) return;
  const { path, theirs } = clash;
  if (side === "mine") await keep(path, theirs, `As it was changed ${elsewhere}`);
  else change({ [path]: theirs }, "Yours, before you took the other version");
  stored = { ...stored, [path]: theirs };
  conflict.value = undefined;
  await inTurn(save);
}

function switchTo(id: string, opened: Project, kept: Project["files"]): void {
  stored = kept;
  conflict.value = undefined;
  show(id, opened);
  try {
    sessionStorage.setItem(LAST_OPENED, id);
    localStorage.setItem(LAST_OPENED, id);
  } catch {
    // Only the way back to it is lost: it is still listed.
  }
}

export function lastOpened(): string | undefined {
  try {
    return sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED) ?? undefined;
  } catch {
    return undefined;
  }
}

async function leave(): Promise<void> {
  await save();
  if (unsaved.peek() && !confirm("Your latest changes are not saved. Leave them behind?")) {
    throw new Refusal("Nothing was opened. Download your work from Share before you leave it.");
  }
}

/** Whether there is such a project. */
export const open = (id: string) =>
  inTurn(async () => {
    await leave();
    const found = await shelf.read(id);
    if (found) switchTo(id, found, found.files);
    return found !== undefined;
  });

/** Opens it as a new project, beside any others. */
export async function begin(fresh: Project, title: string): Promise<void> {
  await inTurn(leave);
  try {
    await open(await shelf.create(fresh, title));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    switchTo("", fresh, {}); // it can still be used and downloaded, under a warning
  }
}

export function keepSaving(): void {
  effect(() => {
    if (!project.value) return;
    unsaved.value = pending().length > 0;
    void inTurn(save);
  });
  setInterval(() => {
    if (document.hidden || !project.peek()) return;
    void inTurn(() => takeOthersChanges().then(save, save));
  }, LOOK_EVERY);
  addEventListener("beforeunload", (event) => unsaved.peek() && event.preventDefault());
}
