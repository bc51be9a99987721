/** What the page opens first. */

import { signal } from "@preact/signals";
import { boot } from "../boot";
import { type Ask, ask } from "../compiler/client";
import { keepOrigin, projectFrom } from "./keepsakes";
import { chosenEntry, go, view } from "./navigation";
import { complain } from "./notices";
import { project, projectId } from "./project";
import { begin, lastOpened, open } from "./saving";
import { projectInLink, receive } from "./sharing";

export const arrived = signal(false);

export async function beginWith(starter: Ask<"begin">): Promise<void> {
  const begun = await ask("begin", starter);
  await begin(begun.project, begun.title);
  chosenEntry.value = begun.entry ?? undefined;
  go("build");
}

async function followLink(): Promise<boolean> {
  const sent = projectInLink(location.hash);
  if (!sent) return false;
  await receive(sent);
  history.replaceState(null, "", "#book");
  view.value = "book";
  return true;
}

/** A reload goes back to where the tab was. Otherwise what the page was made with comes first. */
async function openFirst(): Promise<void> {
  if (await followLink()) return;
  const last = lastOpened();
  const reopen = async () => last !== undefined && (await open(last).catch(() => false));
  if (view.value && (await reopen())) return;
  if (boot.open) await open(boot.open);
  else if (boot.project || boot.game) await openWhatItCameWith();
  else await reopen();
}

/** On a later visit that is the user's own copy, with their changes. */
async function openWhatItCameWith(): Promise<void> {
  const origin = JSON.stringify(boot.project ?? boot.game);
  const earlier = await projectFrom(origin).catch(() => undefined);
  if (earlier && (await open(earlier))) return;
  await (boot.project ? receive(boot.project) : beginWith({ game: boot.game ?? "" }));
  if (projectId.value) await keepOrigin(origin, projectId.value);
}

export async function arrive(): Promise<void> {
  await openFirst().catch(complain);
  if (!view.value || !project.value) go(project.value ? "build" : "start");
  arrived.value = true;
  addEventListener("hashchange", () => followLink().catch(complain));
}
