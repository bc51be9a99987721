/** What the compiler makes of the open project, kept up to date. */

import { effect, signal } from "@preact/signals";
import { ask } from "../compiler/client";
import { latestOnly } from "../compiler/hooks";
import type { Check, Outline, Problem, Project } from "../compiler/protocol";
import { complain } from "./notices";
import { openFile, project, projectId } from "./project";
import { shelf } from "./shelves";

export type Checked = Check & { of: Project; path: string };

export const checked = signal<Checked | undefined>(undefined);
/** From the last text that could be run, so that views stand still during a typing error. */
export const outline = signal<Outline | undefined>(undefined);

const BEFORE_REVIEW = 1200;

export const errorsIn = (problems: Problem[]) => problems.filter((p) => p.severity === "error");

export function keepChecking(): void {
  const quickly = latestOnly();
  const atLeisure = latestOnly();
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function review(of: Project) {
    const { problems } = await ask("review", { project: of });
    const current = checked.peek();
    if (current?.of === of) checked.value = { ...current, problems };
  }

  async function check(id: string, of: Project, path: string) {
    const found = await ask("check", { project: of, path });
    if (id !== projectId.peek()) return;
    checked.value = { ...found, of, path };
    outline.value = found.outline ?? outline.peek();
    if (found.outline) shelf.retitle?.(id, found.outline.title).catch(() => undefined);
    clearTimeout(timer);
    if (!errorsIn(found.problems).length) {
      timer = setTimeout(() => atLeisure(() => review(of).catch(complain)), BEFORE_REVIEW);
    }
  }

  projectId.subscribe(() => {
    checked.value = undefined;
    outline.value = undefined;
  });
  effect(() => {
    const [id, of, path] = [projectId.value, project.value, openFile.value];
    if (of) quickly(() => check(id, of, path).catch(complain));
  });
}
