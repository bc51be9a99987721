/** Choose a game, an example, or one's own work. */

import { useEffect, useState } from "preact/hooks";
import { boot } from "../boot";
import type { Ask } from "../compiler/client";
import { useAnswer } from "../compiler/hooks";
import type { Starter } from "../compiler/protocol";
import { beginWith } from "../work/arriving";
import { go } from "../work/navigation";
import { complain } from "../work/notices";
import { projectId } from "../work/project";
import { open } from "../work/saving";
import { type Listed, shelf } from "../work/shelves";
import { openFiles } from "../work/transfer";
import { Button, FileButton } from "./parts/button";
import { Refused, Waiting } from "./parts/empty";

export function Start() {
  const { value: starters, refusal } = useAnswer("starters", {});
  const [busy, setBusy] = useState(false);

  async function start(starter: Ask<"begin">) {
    setBusy(true);
    await beginWith(starter).catch(complain);
    setBusy(false);
  }

  const tiles = (list: Starter[], starter: (id: string) => Ask<"begin">) => (
    <ul class="tiles">
      {list.map(({ id, title, about }) => (
        <li key={id}>
          <Button class="tile" disabled={busy} onClick={() => start(starter(id))}>
            <strong>{title}</strong>
            <span>{about}</span>
          </Button>
        </li>
      ))}
    </ul>
  );

  return (
    <div class="column start" aria-busy={busy}>
      <p class="welcome">
        Make something for your game, see what it costs and how strong it is, print it, and run the
        fight.
      </p>
      <h2>Begin a homebrew for a game</h2>
      <Refused words={refusal} />
      {starters
        ? tiles(starters.games, (game) => ({ game }))
        : !refusal && <Waiting>Finding games…</Waiting>}
      <OwnWork />
      <h2>Or take an example apart</h2>
      {starters && tiles(starters.examples, (example) => ({ example }))}
    </div>
  );
}

function OwnWork() {
  const [listed, setListed] = useState<Listed[]>([]);
  const refresh = () => shelf.list().then(setListed, () => setListed([]));
  useEffect(() => void refresh(), []);

  async function remove({ id, title }: Listed) {
    if (confirm(`Remove “${title}” from this browser for good?`)) await shelf.remove?.(id);
    await refresh();
  }

  return (
    <>
      <h2>Your own work</h2>
      <ul class="shelf">
        {listed.map((each) => (
          <li key={each.id}>
            <Button class="link" onClick={() => open(each.id).then(() => go("build"), complain)}>
              {each.title}
            </Button>
            <span class="quiet">{each.note}</span>
            {shelf.remove && each.id !== projectId.value && (
              <Button class="small" label={`Remove ${each.title}`} onClick={() => remove(each)}>
                Remove
              </Button>
            )}
          </li>
        ))}
      </ul>
      <p class="row">
        <FileButton many onFiles={(files) => openFiles(files).then(() => go("write"))}>
          Open your files…
        </FileButton>
        <span class="quiet">
          A .rules file with any spreadsheets that it includes, or a zip of them. Work is saved as
          you go, {boot.home === "server" ? `in ${boot.place}` : "in this browser"}.
        </span>
      </p>
    </>
  );
}
