/** The text, with the book beside it. */

import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../../compiler/client";
import type { Project } from "../../compiler/protocol";
import { checked, outline } from "../../work/checking";
import { complain, notify } from "../../work/notices";
import { change, openFile, project, textOf } from "../../work/project";
import { contentsOf, download } from "../../work/transfer";
import { Book } from "../book";
import { Button, FileButton } from "../parts/button";
import { Empty } from "../parts/empty";
import { Select } from "../parts/fields";
import { Problems } from "../parts/problems";
import { mountEditor } from "./editor";

const WIDE = matchMedia("(min-width: 1000px)");

async function tidy(): Promise<void> {
  const [of, path] = [project.value as Project, openFile.value];
  const { text } = await ask("format", { project: of, path });
  if (project.value === of) change({ [path]: text });
}

/** Beside the open file, which is where an `include` looks. */
const besideOpen = (name: string) => openFile.value.replace(/[^/]*$/, "") + name;

function newFile(): void {
  const name = prompt("Name the new file, such as weapons.csv or villains.rules")?.trim();
  if (!name) return;
  if (!/^[^./\\:][^/\\:]*\.\w+$/.test(name)) {
    notify(`“${name}” can't be a file's name. Give one like villains.rules.`);
    return;
  }
  const path = besideOpen(name);
  if (!(path in (project.value?.files ?? {}))) change({ [path]: "" });
  openFile.value = path;
}

async function addFiles(chosen: File[]): Promise<void> {
  for (const [name, content] of Object.entries(await contentsOf(chosen))) {
    const path = besideOpen(name);
    const isNew = !(path in (project.value?.files ?? {}));
    if (isNew || confirm(`Replace ${path} with the file that you chose?`)) {
      change({ [path]: content }, "Before it was replaced by another file");
      openFile.value = path;
    }
  }
}

export function Write() {
  const files = project.value?.files ?? {};
  const path = openFile.value;
  const isUsed = (each: string) => Number(outline.value?.paths.includes(each) ?? false);
  const paths = Object.keys(files).sort((a, b) => isUsed(b) - isUsed(a) || a.localeCompare(b));
  const [wide, setWide] = useState(WIDE.matches);
  useEffect(() => {
    WIDE.onchange = ({ matches }) => setWide(matches);
  }, []);
  const found = checked.value;
  return (
    <div class="write">
      <section class="text" aria-label="The text">
        <div class="toolbar">
          <Select
            label="File"
            value={path}
            options={paths.map((each) => [each, each])}
            onChange={(chosen) => {
              openFile.value = chosen;
            }}
          />
          <Button disabled={!/\.rules$/i.test(path)} onClick={() => tidy().catch(complain)}>
            Tidy
          </Button>
          <Button onClick={newFile}>New file</Button>
          <FileButton many onFiles={addFiles}>
            Add files…
          </FileButton>
          <Button onClick={() => download(path, files[path] ?? "")}>Download</Button>
        </div>
        {textOf(path) === undefined ? (
          <Empty title={`${path} can't be edited here`}>
            It is not Unicode text. Change it in the program that made it, and add it again.
          </Empty>
        ) : (
          <Editor key={path} path={path} />
        )}
        <section class="findings" aria-label="Mistakes and warnings">
          {found?.problems.length ? (
            <Problems problems={found.problems} of={found.of} />
          ) : (
            <p class="quiet">
              {found ? "No mistakes." : "Checking…"} Ctrl-Space suggests what can go at the cursor.
            </p>
          )}
        </section>
      </section>
      {wide && <Book beside />}
    </div>
  );
}

function Editor({ path }: { path: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => mountEditor(holder.current as HTMLElement, path), [path]);
  return <div class="editor" ref={holder} />;
}
