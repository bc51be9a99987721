/** What the page was given when it was served or exported. */

import type { Project } from "./compiler/protocol";

export type Boot = {
  home: "server" | "file" | "site";
  /** Tells apart the folders that one address has served. */
  place: string;
  project?: Project;
  /** On the server, the ruleset or the bundled game to begin with. */
  open?: string;
  game?: string;
};

export const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
