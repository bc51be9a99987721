// node snapshot.mjs SITE OUT, beside Pyodide: loads the compiler, and saves Python's memory with the
// files that it still needs. A browser restores that in a fraction of the time that loading takes.

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { CACHE, putFiles } from "../src/compiler/site.ts";
import { loadPyodide } from "./pyodide.mjs";

// Node would begin with the line that threw, which is all of Pyodide.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [site, out] = process.argv.slice(2);
const read = (path) => new Uint8Array(readFileSync(path));
const beside = (name) => read(new URL(name, import.meta.url));
const stored = (parts) => zipSync(parts, { level: 0, mtime: new Date(2000, 0) });
// The compiler copies this into each module that it writes.
const READ_AS_TEXT = "site/rulewright/runtime/";
const NEVER_NEEDED = new Set(
  `_pyrepl bdb cProfile cmd compileall ctypes doctest ftplib http imaplib mailbox modulefinder
  multiprocessing optparse pdb pickletools plistlib poplib profile pstats pydoc smtplib socketserver
  sqlite3 tomllib trace unittest wave wsgiref xmlrpc`.split(/\s+/),
);
// The columns of each instruction serve only to underline a traceback.
const env = { PYTHONNODEBUGRANGES: "1" };
const PRELUDE = `
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/site")
from rulewright.workbench.in_pyodide import rehearse, settle, wake
`;

/** Zeroes the memory that has been freed, so that it packs to nothing. */
function sweep({ _module: heap }) {
  heap._malloc_set_footprint_limit(heap._malloc_footprint());
  const taken = [];
  const take = (size) => {
    do taken.push(heap._PyObject_Calloc(1, size));
    while (taken.at(-1));
  };
  for (let size = 2 ** 24; size > 512; size /= 2) take(size);
  for (let size = 512; size > 0; size -= 8) take(size);
  for (const block of taken) heap._PyObject_Free(block);
  heap._malloc_set_footprint_limit(-1);
}

const library = unzipSync(beside("python_stdlib.zip"));
const files = {};
for (const path of readdirSync(site, { recursive: true }).sort()) {
  const file = join(site, path);
  if (statSync(file).isFile()) files[`site/${path.replaceAll(sep, "/")}`] = read(file);
}

// Compiling leaves litter in memory, so one Python compiles and a second only loads.
const first = await loadPyodide({ env });
putFiles(first, files);
const modules = first.runPython(`${PRELUDE}rehearse("/${CACHE}")`).toJs();

for (const name of first.FS.readdir(`/${CACHE}`).filter((each) => !each.startsWith("."))) {
  files[`${CACHE}/${name}`] = first.FS.readFile(`/${CACHE}/${name}`);
}

const compiled = { files: { ...files }, library: { ...library } };
for (const [, origin, bytecode] of modules) {
  const inLibrary = origin.includes(".zip/");
  const name = origin.replace(/^.*\.zip\/|^\//, "");
  const [sources, loaded] = inLibrary ? [library, compiled.library] : [files, compiled.files];
  delete loaded[name];
  loaded[`${name}c`] = bytecode;
  // A module that is in memory needs no source, but its folder must stay.
  if (!name.startsWith(READ_AS_TEXT)) sources[name] = new Uint8Array();
}

const stdLibURL = join(site, "stdlib.zip");
writeFileSync(stdLibURL, stored(compiled.library));
const second = await loadPyodide({ _makeSnapshot: true, _sysExecutable: "python", stdLibURL, env });
putFiles(second, compiled.files);
second.runPython(`${PRELUDE}settle("/${CACHE}", ${JSON.stringify(modules.map(([name]) => name))})`);
sweep(second);
const memory = second.makeMemorySnapshot();

for (const name of Object.keys(library)) {
  if (NEVER_NEEDED.has(name.split(/[./]/)[0])) delete library[name];
}
const archive = stored({
  memory,
  "pyodide.asm.wasm": beside("pyodide.asm.wasm"),
  "pyodide-lock.json": beside("pyodide-lock.json"),
  "python_stdlib.zip": stored(library),
  ...files,
});
writeFileSync(out, gzipSync(archive, { level: 7 }));
