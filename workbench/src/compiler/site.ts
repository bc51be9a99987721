/** Where the engine's files go in Pyodide. Its maker and the worker share this. */

import type { PyodideInterface } from "pyodide";

export const CACHE = "site/cache";

export function putFiles({ FS }: PyodideInterface, files: Record<string, Uint8Array>): void {
  for (const [name, bytes] of Object.entries(files)) {
    if (name.startsWith("site/")) {
      FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
      FS.writeFile(`/${name}`, bytes);
    }
  }
}
