/** What this browser keeps beside a project: earlier versions of its files, and its fight. */

import { createStore, get, set, update } from "idb-keyval";
import { boot } from "../boot";

export type Version = { path: string; text: string; time: number; why: string };

const MOST_VERSIONS = 200;
const keepsakes = createStore("rulewright-keepsakes", "keepsakes");
const key = (what: string, id: string) => [what, boot.place, id];

/** The latest first. */
export async function versionsOf(id: string): Promise<Version[]> {
  return (await get<Version[]>(key("versions", id), keepsakes)) ?? [];
}

export function keepVersion(id: string, path: string, text: string, why: string): Promise<void> {
  const add = (kept: Version[] = []) =>
    kept.find((each) => each.path === path)?.text === text
      ? kept
      : [{ path, text, why, time: Date.now() }, ...kept].slice(0, MOST_VERSIONS);
  return update(key("versions", id), add, keepsakes);
}

export const fightOf = (id: string) => get<string | undefined>(key("fight", id), keepsakes);

/** Gives what is kept afterwards, which is another tab's fight if that has moved on. */
export async function keepFight(id: string, expected?: string, saved?: string) {
  let kept = saved;
  const swap = (found?: string) => {
    if (found !== expected) kept = found;
    return kept;
  };
  await update<string | undefined>(key("fight", id), swap, keepsakes);
  return kept;
}

/** The project that was made from what a page came with. */
export const projectFrom = (origin: string) => get<string>(key("origin", origin), keepsakes);

export const keepOrigin = (origin: string, id: string) => set(key("origin", origin), id, keepsakes);
