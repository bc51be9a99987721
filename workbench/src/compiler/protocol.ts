/** The messages of `rulewright.workbench.protocol`. Offsets count UTF-16 units. */

import type { Balance, Fight, Move, Odds, Playtest } from "./answers";

export type Content = string | { base64: string };
/** `main` is the file or folder that is the ruleset. */
export type Project = { main: string; files: Record<string, Content> };
export type Stretch = { from: number; to: number };
export type Fix = { title: string; edits: (Stretch & { path: string; insert: string })[] };
export type Problem = Stretch & {
  path: string;
  line: number;
  severity: "error" | "warning";
  message: string;
  /** It keeps some of the text from being read at all. */
  unread: boolean;
  hint: string | null;
  fixes: Fix[];
};

export type EntryName = { kind: string; key: string };
export type Listing = EntryName & { name: string; own: boolean };
export type Outline = {
  id: string;
  title: string;
  bases: string[];
  paths: string[];
  kinds: { name: string; noun: string; usual: boolean; entries: Listing[] }[];
  layouts: { name: string; label: string; entries: Listing[] }[];
  questions: string[];
  rules: string[];
  measures: string[];
  encounters: Listing[];
  sides: string[];
};
export type Check = {
  problems: Problem[];
  highlights: [from: number, to: number, role: string][];
  outline: Outline | null;
};

/** A place in an entry, which only the compiler reads. */
export type Slot = (string | number)[];
export type Option = { code: string; label: string; group: string };
export type Control = {
  slot: Slot;
  label: string;
  help: string;
  written: boolean;
  rare: boolean;
} & (
  | { type: "number"; value: string; usual: string; least: number | null; most: number | null }
  | { type: "name" | "text" | "prose" | "code"; value: string; usual: string }
  | { type: "choice"; value: string; usual: string; options: Option[] }
  | { type: "list"; items: Control[]; usual: string; options: Option[] }
  | { type: "record"; fields: Control[] }
);
export type Offer = {
  name: string;
  group: string;
  price: string;
  effect: string;
  /** What adds it, or null if it can't be added. */
  code: string | null;
  barred: string | null;
  taken: { slot: Slot; label: string; controls: Control[] }[];
};
export type Form = EntryName & {
  name: string;
  path: string;
  place: Stretch;
  /** Its place among its kind, which a new name does not change. */
  serial: number;
  mentions: number;
  source: string;
  editable: boolean;
  controls: Control[];
  modifiers: Offer[];
  modifierNoun: string;
  addSlot: Slot;
  price: { label: string; value: string; sum: [string, string][] } | null;
  figures: [label: string, value: string][];
  budgets: { label: string; spent: string; left: string; over: boolean }[];
  problems: Problem[];
  card: string | null;
};
export type Edited = { files: Record<string, string>; entry: EntryName | null };

export type Starter = { id: string; title: string; about: string };
export type Begun = { project: Project; title: string; entry?: EntryName | null };
export type SheetChoice = {
  layout: string;
  entry: string;
  full: boolean;
  secrets: boolean;
  paper: string;
};

type Offers = [code: string, words: string][];
export type Pickers = {
  rules: Offers;
  rule: string;
  /** One with no options is typed in. */
  pickers: { name: string; label: string; options: Offers; value: string }[];
  expression: string;
};

type Of<T = unknown> = { project: Project } & T;
type At = Of<{ path: string; offset: number }>;
type Told = { done: number; words: string };

export type Protocol = {
  starters: { ask: Record<never, never>; result: { games: Starter[]; examples: Starter[] } };
  begin: { ask: { game: string } | { example: string }; result: Begun };
  decode: { ask: Pick<Project, "files">; result: Pick<Project, "files"> };
  adopt: { ask: Pick<Project, "files"> & { main?: string }; result: Begun };
  check: { ask: Of<{ path: string }>; result: Check };
  review: { ask: Of; result: { problems: Problem[] } };
  complete: {
    ask: At;
    result: Stretch & { options: { label: string; text: string; detail: string }[] };
  };
  hover: { ask: At; result: (Stretch & { text: string }) | null };
  format: { ask: Of<{ path: string }>; result: { text: string } };
  form: { ask: Of<{ entry: EntryName }>; result: Form };
  edit: { ask: Of<{ entry: EntryName; slot: Slot; value: string | null }>; result: Edited };
  add: { ask: Of<{ kind: string; like: string | null }>; result: Edited };
  remove: { ask: Of<{ entry: EntryName }>; result: Edited };
  retitle: { ask: Of<{ title: string }>; result: Edited };
  sheet: { ask: Of<SheetChoice & { partly: boolean }>; result: { html: string; whole: boolean } };
  download: { ask: Of<SheetChoice & { form: string }>; result: { name: string; content: Content } };
  pickers: { ask: Of<{ rule: string; picked: Record<string, string> }>; result: Pickers };
  odds: {
    ask: Of<{ question: string } | { expressions: string[] }>;
    result: Odds;
    progress: Told;
  };
  balance: { ask: Of; result: Balance; progress: Told };
  playtest: { ask: Of<{ encounter: string; seed: number }>; result: Playtest; progress: Playtest };
  start: {
    ask: Of<{
      encounter: string;
      seed: number;
      auto: string[];
      own_dice: boolean;
      answers?: string;
    }>;
    result: Fight;
  };
  move: { ask: Move & { saved: string }; result: Fight };
};
