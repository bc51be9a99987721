/** Runs the compiler in Pyodide. The first message is the engine, and the rest are for `handle`. */

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { CACHE, putFiles } from "./site";

type Answer = (message: string, send: (line: string) => void) => void;

const HOME = "https://engine.invalid/";

async function start(archive: Blob): Promise<Answer> {
  const stream = archive.stream().pipeThrough(new DecompressionStream("gzip"));
  const parts = unzipSync(new Uint8Array(await new Response(stream).arrayBuffer()));
  const part = (name: string) => parts[name] as Uint8Array<ArrayBuffer>;
  // Pyodide fetches its own parts. They are all here, so nothing reaches the network.
  self.fetch = async (address) =>
    new Response(part(String(address).slice(HOME.length)), {
      headers: { "Content-Type": "application/wasm" },
    });
  const python = await loadPyodide({
    indexURL: HOME,
    lockFileContents: new TextDecoder().decode(part("pyodide-lock.json")),
    async createPyodideModule(settings) {
      const module = await createPyodideModule(settings);
      // Pyodide makes no room for a snapshot that is larger than a fresh heap.
      (module as unknown as { _malloc(size: number): number })._malloc(part("memory").length);
      return module;
    },
    _loadSnapshot: part("memory"),
  });
  putFiles(python, parts);
  return python.runPython(`wake("/${CACHE}")`);
}

self.onmessage = ({ data }: MessageEvent<Blob>) => {
  const started = start(data);
  self.onmessage = ({ data }: MessageEvent<string>) => {
    started.then((answer) => answer(data, (line) => self.postMessage(line))).catch(reportError);
  };
};
