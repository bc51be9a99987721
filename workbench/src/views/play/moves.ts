/** The fight under way. It is kept after every move, so that a reload loses nothing. */

import { signal } from "@preact/signals";
import type { Fight, Move } from "../../compiler/answers";
import { type Ask, ask } from "../../compiler/client";
import { wordsFor } from "../../compiler/transport";
import { fightOf, keepFight } from "../../work/keepsakes";
import { notify } from "../../work/notices";
import { projectId } from "../../work/project";

export const fight = signal<Fight | undefined>(undefined);
export const busy = signal(false);
export const refusal = signal<string | undefined>(undefined);
/** Where the last move's lines of the story begin. */
export const newsFrom = signal(0);

let kept: string | undefined;

projectId.subscribe(() => {
  fight.value = undefined;
  refusal.value = undefined;
  kept = undefined;
});

/** Whether it was done. A move that comes during another is dropped: it meant an older question. */
async function become(next: () => Promise<Fight | undefined>): Promise<boolean> {
  if (busy.peek()) return false;
  busy.value = true;
  try {
    const after = await keep(await next());
    newsFrom.value = Math.min(fight.peek()?.log.length ?? Infinity, after?.log.length ?? 0);
    fight.value = after;
    refusal.value = undefined;
  } catch (error) {
    refusal.value = wordsFor(error);
  }
  busy.value = false;
  return refusal.peek() === undefined;
}

async function keep(after: Fight | undefined): Promise<Fight | undefined> {
  try {
    kept = await keepFight(projectId.peek(), kept, after?.saved);
  } catch {
    notify("This browser can't keep the fight. Use “Save to a file” before you leave.");
    return after;
  }
  if (kept === after?.saved) return after;
  notify(
    "The fight had moved on in another tab, so your move was not made. This is how it stands.",
  );
  return kept === undefined ? undefined : look(kept);
}

const look = (saved: string) => ask("move", { saved, do: "look" });

export const resume = () =>
  become(async () => {
    kept = await fightOf(projectId.peek()).catch(() => undefined);
    return kept === undefined || kept === fight.peek()?.saved ? fight.peek() : look(kept);
  });

export const start = (setup: Ask<"start">) => become(() => ask("start", setup));

export const load = (saved: string) => become(() => look(saved));

export const play = (move: Move) =>
  become(() => ask("move", { ...move, saved: fight.peek()?.saved ?? "" }));

export const mayLeave = () =>
  !fight.peek()?.question ||
  confirm("Leave the fight that is under way? To come back to it, save it to a file first.");

export const putAway = () => mayLeave() && become(async () => undefined);
