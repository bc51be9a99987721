/** Real files, in and out. */

import { unzipSync, zipSync } from "fflate";
import { ask } from "../compiler/client";
import type { Content, Project } from "../compiler/protocol";
import { bytesOf } from "./bytes";
import { begin } from "./saving";

const LARGEST_UNZIPPED = 20_000_000;

export function download(name: string, content: Content | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([bytesOf(content)]));
  link.download = name.slice(name.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** One file as it is, and several as a zip. */
export function downloadProject({ files }: Project, name: string): void {
  const [first, ...others] = Object.entries(files);
  if (first && !others.length) download(...first);
  else {
    const parts = Object.entries(files).map(([path, content]) => [path, bytesOf(content)]);
    download(`${name}.zip`, new Blob([new Uint8Array(zipSync(Object.fromEntries(parts)))]));
  }
}

/** The compiler turns the bytes into text, as it does for a file on disk. */
export async function contentsOf(chosen: File[]): Promise<Project["files"]> {
  const files: Project["files"] = {};
  for (const file of chosen) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const parts = file.name.toLowerCase().endsWith(".zip")
      ? unzipSync(bytes, { filter: (part) => part.originalSize <= LARGEST_UNZIPPED })
      : { [file.name]: bytes };
    for (const [path, part] of Object.entries(parts)) {
      if (!path.endsWith("/")) files[path] = { base64: part.toBase64() };
    }
  }
  return (await ask("decode", { files })).files;
}

export async function openFiles(chosen: File[]): Promise<void> {
  const { project, title } = await ask("adopt", { files: await contentsOf(chosen) });
  await begin(project, title);
}
