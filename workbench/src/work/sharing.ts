/** A project in a link, or in a copy of this whole page. */

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Boot } from "../boot";
import { ask } from "../compiler/client";
import { engineArchive } from "../compiler/engine";
import type { Project } from "../compiler/protocol";
import { Refusal } from "../compiler/transport";
import { alike } from "./bytes";
import { begin, open } from "./saving";
import { shelf } from "./shelves";

const MARK = "#homebrew=";
const alphabet = "base64url";
// Taken before the page has drawn anything.
const blank = document.documentElement.cloneNode(true) as HTMLElement;

export function linkTo(project: Project): string {
  const packed = deflateSync(strToU8(JSON.stringify(project)), { level: 9 });
  return `${location.href.split("#")[0]}${MARK}${packed.toBase64({ alphabet, omitPadding: true })}`;
}

export function projectInLink(fragment: string): Project | undefined {
  if (!fragment.startsWith(MARK)) return undefined;
  try {
    const packed = Uint8Array.fromBase64(fragment.slice(MARK.length), { alphabet });
    return JSON.parse(strFromU8(inflateSync(packed)));
  } catch {
    throw new Refusal("This link is cut short or damaged. Ask for it again, or for the files.");
  }
}

/** Opens a project that someone sent, beside the user's own, unless they have it unchanged. */
export async function receive(sent: Project): Promise<void> {
  const { project, title } = await ask("adopt", { files: sent.files, main: sent.main });
  const paths = Object.keys(project.files);
  for (const { id } of await shelf.list().catch(() => [])) {
    const kept = (await shelf.read(id))?.files ?? {};
    const same = paths.every((path) => alike(kept[path], project.files[path]));
    if (same && Object.keys(kept).length === paths.length && (await open(id))) return;
  }
  await begin(project, title);
}

export async function pageWith(project: Project): Promise<Blob> {
  const page = blank.cloneNode(true) as HTMLElement;
  const boot: Boot = { home: "file", place: "browser", project };
  const engine = new Uint8Array(await (await engineArchive()).arrayBuffer());
  // Written out, `<` could end the script element.
  page.querySelector("#boot")?.replaceChildren(JSON.stringify(boot).replaceAll("<", "\\u003c"));
  page.querySelector("#engine")?.replaceChildren(engine.toBase64());
  return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
}
