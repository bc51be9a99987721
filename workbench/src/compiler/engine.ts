/** The engine: Python with the compiler loaded in it, as one compressed archive. */

import { boot } from "../boot";
import { post } from "./server";
import { Refusal } from "./transport";

export async function engineArchive(): Promise<Blob> {
  if (boot.home === "file") {
    return new Blob([Uint8Array.fromBase64(document.getElementById("engine")?.textContent ?? "")]);
  }
  const response = await (boot.home === "server" ? post("/engine", {}) : fetch("engine.bin"));
  if (!response.ok)
    throw new Refusal("engine.bin is missing from the folder that holds this page.");
  return response.blob();
}
