// node snapshot.mjs SITE OUT, beside Pyodide: loads the compiler, and saves Python's memory with the
// files that it still needs. A browser restores that in a fraction of the time that loading takes.

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { CACHE, putFiles } from "../src/compiler/site.ts";
import { loadPyodide } from "./pyodide.mjs";

const [site, out] = process.argv.slice(2);
const read = (path) => new Uint8Array(readFileSync(path));
const beside = (name) => read(new URL(name, import.meta.url));
const stored = (parts) => zipSync(parts, { level: 0, mtime: new Date(2000, 0) });
// The compiler reads its own sources: to seal its cache, and to copy the runtime into a module.
const READ_AS_TEXT = "site/rulewright/";
const NEVER_NEEDED =
  /^(unittest|xmlrpc|_pyrepl|http|wsgiref|doctest|pdb|pydoc|imaplib|pickletools)\b/;
const PRELUDE = `
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/site")
from rulewright.workbench.in_pyodide import rehearse, wake
`;

const library = unzipSync(beside("python_stdlib.zip"));
const files = {};
for (const path of readdirSync(site, { recursive: true }).sort()) {
  const file = join(site, path);
  if (statSync(file).isFile()) files[`site/${path.replaceAll(sep, "/")}`] = read(file);
}

// Compiling leaves litter in memory, so one Python compiles and a second only loads.
const first = await loadPyodide();
putFiles(first, files);
const modules = first.runPython(`${PRELUDE}rehearse("/${CACHE}")`).toJs();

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
const second = await loadPyodide({ _makeSnapshot: true, _sysExecutable: "python", stdLibURL });
putFiles(second, compiled.files);
second.runPython(`${PRELUDE}
import gc, importlib
for name in ${JSON.stringify(modules.map(([name]) => name))}:
    importlib.import_module(name)
gc.collect()
gc.freeze()
`);
const memory = second.makeMemorySnapshot();

for (const name of first.FS.readdir(`/${CACHE}`).filter((each) => !each.startsWith("."))) {
  files[`${CACHE}/${name}`] = first.FS.readFile(`/${CACHE}/${name}`);
}

for (const name of Object.keys(library)) if (NEVER_NEEDED.test(name)) delete library[name];
const archive = stored({
  memory,
  "pyodide.asm.wasm": beside("pyodide.asm.wasm"),
  "pyodide-lock.json": beside("pyodide-lock.json"),
  "python_stdlib.zip": stored(library),
  ...files,
});
writeFileSync(out, gzipSync(archive, { level: 7 }));
