/** The frame around every view. */

import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { arrived } from "../work/arriving";
import { checked, errorsIn, outline } from "../work/checking";
import { VIEWS, type View, view } from "../work/navigation";
import { project, projectId } from "../work/project";
import { failure, unsaved } from "../work/saving";
import { Alerts } from "./alerts";
import { Ask } from "./ask/ask";
import { Book } from "./book";
import { Build } from "./build/build";
import { Empty, Waiting } from "./parts/empty";
import { Icon } from "./parts/icon";
import { plural } from "./parts/words";
import { Play } from "./play/play";
import { Share } from "./share";
import { Start } from "./start";
import { Write } from "./write/write";

const PAGES: Record<View, [string, FunctionComponent]> = {
  start: ["Start", Start],
  build: ["Build", Build],
  write: ["Write", Write],
  book: ["Book", () => <Book />],
  ask: ["Ask", Ask],
  play: ["Play", Play],
  share: ["Share", Share],
};

export function App() {
  const current = view.value ?? "start";
  const [label, Page] = PAGES[current];
  const title = outline.value?.title ?? project.value?.main;
  useEffect(() => {
    document.title = [label, title, "Rulewright"].filter(Boolean).join(" · ");
  }, [label, title]);
  // The keyboard goes on from the top of the new view, unless that has taken the focus itself.
  useEffect(() => {
    const main = document.querySelector("main");
    main?.scrollTo(0, 0);
    if (!main?.contains(document.activeElement)) main?.focus();
  }, [current]);
  return (
    <>
      <header class="top">
        <h1>
          <span class="brand">Rulewright</span> {title && <span class="project">{title}</span>}
        </h1>
        <nav aria-label="Views">
          {VIEWS.map((each) => (
            <a key={each} href={`#${each}`} aria-current={each === current ? "page" : undefined}>
              <Icon name={each} />
              {PAGES[each][0]}
            </a>
          ))}
        </nav>
        {project.value && <Standing />}
      </header>
      <main tabIndex={-1}>
        <Alerts />
        {!arrived.value ? (
          <Waiting>Laying out the workbench…</Waiting>
        ) : project.value || current === "start" ? (
          <Page key={projectId.value} />
        ) : (
          <Empty title="Nothing is open yet">
            <a href="#start">Choose a game</a> to begin, or open your own files.
          </Empty>
        )}
      </main>
    </>
  );
}

function Standing() {
  const errors = errorsIn(checked.value?.problems ?? []).length;
  const settled = checked.value?.of === project.value;
  return (
    <p class="standing" data-checked={settled}>
      {errors > 0 && (
        <a class="mistakes" href="#write">
          {plural(errors, "mistake")}
        </a>
      )}
      <span class="saved">{failure.value ? "Not saved" : unsaved.value ? "Saving…" : "Saved"}</span>
    </p>
  );
}
