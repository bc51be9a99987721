// node tools/bundle.mjs OUT: the page's script and styles, what an export needs, and their notices.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const out = process.argv[2];
const inputs = new Set();

async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    outdir: "out",
    bundle: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    jsxImportSource: "preact",
    legalComments: "none",
    write: false,
    metafile: true,
    ...options,
  });
  for (const output of Object.values(metafile.outputs)) {
    for (const path of Object.keys(output.inputs)) inputs.add(path);
  }
  return outputFiles.map((file) => file.text);
}

/** `import source from "worker:./x.ts"` gives the text of that file's bundle. */
const workers = {
  name: "workers",
  setup(builder) {
    builder.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
      path: "source",
      namespace: "worker",
      pluginData: join(resolveDir, path.slice("worker:".length)),
    }));
    builder.onLoad({ filter: /./, namespace: "worker" }, async ({ pluginData }) => {
      const [contents] = await bundle(pluginData, { external: ["node:*", "ws"] });
      return { contents, loader: "text" };
    });
  },
};

function notice(folder) {
  const { name, version, license, homepage } = JSON.parse(readFileSync(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  const terms = `Its terms: https://spdx.org/licenses/${license}.html\nIts source: ${homepage}`;
  return [`${name} ${version} ${license}`, ...(texts.length ? texts : [terms])].join("\n\n");
}

const [script, style] = await bundle("src/main.tsx", { plugins: [workers] });
// In a script element, this would keep the closing tag from closing it.
writeFileSync(join(out, "page.js"), script.replaceAll("<!--", "\\x3c!--"));
writeFileSync(join(out, "page.css"), style);

const packages = [...inputs].map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set(packages.filter(Boolean))].sort().map(notice);
writeFileSync(join(out, "notices.txt"), notices.join("\n\n\n"));

const forNode = { platform: "neutral", external: ["node:*", "./pyodide.mjs"] };
const [snapshot] = await bundle("tools/snapshot.mjs", forNode);
writeFileSync(join(out, "snapshot.mjs"), snapshot);
for (const name of readdirSync("node_modules/pyodide")) {
  if (/\.(mjs|wasm|zip)$|-lock\.json$/.test(name)) {
    copyFileSync(`node_modules/pyodide/${name}`, join(out, name));
  }
}
