// node snapshot.mjs SITE OUT, beside Pyodide: loads the compiler, and saves Python's memory with the
// files that it still needs. A browser restores that in a fraction of the time that loading takes.

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { loadPyodide } from "./pyodide.mjs";

const [site, out] = process.argv.slice(2);
const beside = (name) => new Uint8Array(readFileSync(new URL(name, import.meta.url)));
// Each generated module holds a copy of the runtime, which is read from these.
const READ_AS_TEXT = "site/rulewright/runtime/";

const python = await loadPyodide({ _makeSnapshot: true, _sysExecutable: "python" });
const files = {};
for (const path of readdirSync(site, { recursive: true }).sort()) {
  const name = `site/${path.replaceAll(sep, "/")}`;
  if (statSync(join(site, path)).isDirectory()) python.FS.mkdirTree(`/${name}`);
  else files[name] = new Uint8Array(readFileSync(join(site, path)));
}
for (const [name, bytes] of Object.entries(files)) python.FS.writeFile(`/${name}`, bytes);

const loaded = python.runPython(`
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/site")
from rulewright.workbench.in_pyodide import wake, warm_up
"\\n".join(warm_up())
`);
const memory = python.makeMemorySnapshot();

// A module that is in memory needs no source.
const library = unzipSync(beside("python_stdlib.zip"));
for (const path of loaded.split("\n")) {
  const name = path.slice(1);
  if (name in files && !name.startsWith(READ_AS_TEXT)) files[name] = new Uint8Array();
  delete library[path.replace(/^.*\.zip\//, "")];
}

const stored = (parts) => zipSync(parts, { level: 0, mtime: new Date(2000, 0) });
const archive = stored({
  memory,
  "pyodide.asm.wasm": beside("pyodide.asm.wasm"),
  "pyodide-lock.json": beside("pyodide-lock.json"),
  "python_stdlib.zip": stored(library),
  ...files,
});
writeFileSync(out, gzipSync(archive));
