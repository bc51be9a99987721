/** What the compiler answers about odds, balance, playtests and fights. */

export type Series = { label: string; chances: number[]; fractions: string[]; mean: number | null };
export type Chart = {
  title: string;
  /** A test is no or yes. Steps are named, but have an order. */
  shape: "test" | "numbers" | "steps" | "words";
  outcomes: string[];
  numbers: number[];
  series: Series[];
};
export type Odds = {
  charts: Chart[];
  notes: string[];
  about: { words: string; code: string } | null;
};

export type Figure = { value: number; method: string; margin?: number };
export type Ranking = {
  kind: string;
  measures: string[];
  about: Record<string, string>;
  /** The measures whose figures are chances. */
  shares: string[];
  entries: { name: string; key: string; homebrew: boolean; figures: Record<string, Figure> }[];
};
export type Balance = {
  rankings: Ranking[];
  verdicts: { verdict: "strong" | "weak" | "fair" | "unmeasured" | "fails"; text: string }[];
};
export type Playtest = {
  encounter: string;
  done: number;
  played: number;
  trials: number;
  seed: number;
  complete: boolean;
  sides: { name: string; wins: number; interval: [number, number] }[];
  undecided: number;
  rounds: { mean: number; low: number; high: number } | null;
  fighters: { name: string; side: string; falls: number | null; left: Record<string, number> }[];
  tactics: string[];
  assumption: string;
  failures: { line: number; message: string; fights: number; seed: number; answers: string }[];
};

export type Seat = {
  name: string;
  side: string | null;
  standing: boolean;
  gauge: [now: number, most: number] | null;
  figures: [label: string, value: string][];
  conditions: string;
  corrections: {
    /** In these, `#` stands for the amount. */
    figures: { label: string; less: string; more: string }[];
    gains: { label: string; change: string; takes: boolean }[];
    loses: { label: string; change: string }[];
  };
};
export type Question = {
  name: string;
  by: string;
  prompt: string;
  options: string[];
  /** For each option, in a few words. */
  figures: string[];
  suggestion: number;
  dice: number;
  faces: number[];
};
export type Fight = {
  saved: string;
  name: string;
  seed: number;
  sides: string[];
  auto: string[];
  own_dice: boolean;
  log: string[];
  /** For each round, how many lines of the log there were when its board was shown. */
  rounds: number[];
  board: Seat[];
  question: Question | null;
  winner: string | null;
  failure: string | null;
  pending: string[];
  can_undo: boolean;
  why: string[];
  unasked: { choice: string; by: string | null; label: string }[];
};
export type Move =
  | { do: "look"; back?: number }
  | { do: "undo" }
  | { do: "pick" | "always"; place: number }
  | { do: "throw"; faces: string }
  | { do: "ask"; choice: string; by: string | null }
  | { do: "hand over"; auto: string[]; own_dice: boolean }
  | { do: "correct"; who: string; change: string };
