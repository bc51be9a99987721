/** Where projects are kept: in the server's folder, or else in this browser. */

import { createStore, del, entries, get, set, update } from "idb-keyval";
import { boot } from "../boot";
import type { Content, Project } from "../compiler/protocol";
import { post } from "../compiler/server";
import { alike } from "./bytes";

export type Listed = { id: string; title: string; note: string };
/** If the file was not as expected, nothing is written, and this is what it holds. */
export type Written = { written: boolean; found?: Content };

type Shelf = {
  list(): Promise<Listed[]>;
  read(id: string): Promise<Project | undefined>;
  /** Gives the new project's id. It never replaces another. */
  create(project: Project, title: string): Promise<string>;
  write(
    id: string,
    path: string,
    expected: Content | undefined,
    content: Content,
  ): Promise<Written>;
  retitle?(id: string, title: string): Promise<void>;
  remove?(id: string): Promise<void>;
};

type Stored = Project & { title: string; changed: number };

const projects = createStore("rulewright-projects", "projects");

export const when = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const inBrowser: Shelf = {
  async list() {
    const all = await entries<string, Stored>(projects);
    all.sort(([, one], [, other]) => other.changed - one.changed);
    return all.map(([id, { title, changed }]) => ({ id, title, note: when(changed) }));
  },
  async read(id) {
    const stored = await get<Stored>(id, projects);
    return stored && { main: stored.main, files: stored.files };
  },
  async create(project, title) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    await set(id, { ...project, title, changed: Date.now() }, projects);
    void navigator.storage?.persist?.();
    return id;
  },
  async write(id, path, expected, content) {
    let outcome: Written = { written: true };
    // One transaction, so that another tab can't come between the look and the write.
    const change = (stored: Stored | undefined): Stored => {
      if (!stored) throw new Error("It was removed in another tab.");
      const found = stored.files[path];
      if (alike(found, expected) || alike(found, content) || found === undefined) {
        return { ...stored, files: { ...stored.files, [path]: content }, changed: Date.now() };
      }
      outcome = { written: false, found };
      return stored;
    };
    await update(id, change, projects);
    return outcome;
  },
  async retitle(id, title) {
    const stored = await get<Stored>(id, projects);
    if (!stored || stored.title === title) return;
    await update<Stored>(id, (now = stored) => ({ ...now, title }), projects);
  },
  remove: (id) => del(id, projects),
};

const inFolderDo = async (action: string, given: object) =>
  (await post(`/folder/${action}`, given)).json();

const inFolder: Shelf = {
  list: () => inFolderDo("list", {}),
  read: async (id) => (await inFolderDo("read", { id })) ?? undefined,
  create: (project) => inFolderDo("create", { project }),
  write: (_, path, expected, content) => inFolderDo("write", { path, expected, content }),
};

export const shelf = boot.home === "server" ? inFolder : inBrowser;
