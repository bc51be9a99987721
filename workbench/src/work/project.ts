/** The open project, which every view reads and edits. */

import { batch, signal } from "@preact/signals";
import type { Content, Project } from "../compiler/protocol";
import { keepVersion } from "./keepsakes";

export const projectId = signal("");
export const project = signal<Project | undefined>(undefined);
/** The file that is being written in, and any place in it to go to. */
export const openFile = signal("");
export const goingTo = signal<{ from: number; to: number } | undefined>(undefined);

const VERSION_EVERY = 2 * 60_000;
const LARGE_CUT = 200;
const lastKept = new Map<string, number>();

export function textOf(path: string): string | undefined {
  const content = project.value?.files[path];
  return typeof content === "string" ? content : undefined;
}

export function show(id: string, opened: Project): void {
  const paths = Object.keys(opened.files).sort();
  lastKept.clear();
  batch(() => {
    projectId.value = id;
    project.value = opened;
    openFile.value = paths.find((path) => path === opened.main) ?? firstRules(paths, opened.main);
  });
}

function firstRules(paths: string[], folder: string): string {
  const rules = paths.filter((path) => path.toLowerCase().endsWith(".rules"));
  return rules.find((path) => path.startsWith(`${folder}/`)) ?? rules[0] ?? paths[0] ?? "";
}

/** Changes files. With a reason, or now and then, what they held goes into the history. */
export function change(files: Record<string, Content>, why?: string): void {
  const before = project.peek();
  if (!before) return;
  for (const [path, content] of Object.entries(files)) {
    const old = before.files[path];
    if (typeof old !== "string" || old === content) continue;
    const cut = typeof content === "string" && old.length - content.length > LARGE_CUT;
    if (why || cut || Date.now() - (lastKept.get(path) ?? 0) > VERSION_EVERY) {
      lastKept.set(path, Date.now());
      const reason = why ?? (cut ? "Before a large cut" : "Before an edit");
      // A store that refuses this also refuses the work itself, which is reported.
      keepVersion(projectId.peek(), path, old, reason).catch(() => undefined);
    }
  }
  project.value = { ...before, files: { ...before.files, ...files } };
}
