/** Run an encounter at the table. */

import { useEffect, useState } from "preact/hooks";
import type { Fight } from "../../compiler/answers";
import type { Project } from "../../compiler/protocol";
import { outline } from "../../work/checking";
import { project } from "../../work/project";
import { download } from "../../work/transfer";
import { Button, FileButton } from "../parts/button";
import { Empty, NoOutline, Refused, Waiting } from "../parts/empty";
import { Tick } from "../parts/fields";
import { Board } from "./board";
import { busy, fight, load, play, putAway, refusal, resume, start } from "./moves";
import { Asking } from "./question";
import { Story } from "./story";

const MOST_SEED = 1_000_000;
type Hands = { auto: string[]; own_dice: boolean };

export function Play() {
  const [looked, setLooked] = useState(false);
  useEffect(() => void resume().then(() => setLooked(true)), []);
  if (fight.value) return <Table fight={fight.value} />;
  return looked ? <Setup /> : <Waiting>Looking for a fight under way…</Waiting>;
}

function Setup() {
  const known = outline.value;
  const [hands, setHands] = useState<Hands | undefined>(undefined);
  if (!known) return <NoOutline />;
  const chosen = hands ?? { auto: known.sides.slice(-1), own_dice: false };
  const opener = (
    <FileButton onFiles={async ([file]) => void (await load((await file?.text()) ?? ""))}>
      Open a saved fight…
    </FileButton>
  );
  if (!known.encounters.length) {
    return (
      <Empty title="There is no encounter to play">
        {known.sides.length ? (
          <>
            Make one in <a href="#build">Build</a>: put fighters on each side.
          </>
        ) : (
          <>
            These rules don't say how a fight goes. That takes a <code>play on</code> declaration;
            the Tavern Brawl example in <a href="#start">Start</a> has a short one.
          </>
        )}
        <br />
        <br />
        {opener}
        <Refused words={refusal.value} />
      </Empty>
    );
  }
  const begin = (encounter: string) =>
    start({
      project: project.value as Project,
      encounter,
      seed: Math.floor(Math.random() * MOST_SEED),
      ...chosen,
    });
  return (
    <div class="column">
      <h2>Choose an encounter</h2>
      <p class="row hands">
        <WhoPlays sides={known.sides} hands={chosen} onChange={setHands} />
      </p>
      <Refused words={refusal.value} />
      <ul class="tiles">
        {known.encounters.map(({ key, name, own }) => (
          <li key={key}>
            <Button class="tile" disabled={busy.value} onClick={() => begin(key)}>
              <strong>{name}</strong>
              <span>{own ? "One of yours" : "From the game"}</span>
            </Button>
          </li>
        ))}
      </ul>
      <p class="row">
        {opener}
        <span class="quiet">
          Or make your own in <a href="#build">Build</a>.
        </span>
      </p>
    </div>
  );
}

type Choosing = { sides: string[]; hands: Hands; onChange: (hands: Hands) => void };

function WhoPlays({ sides, hands: { auto, own_dice }, onChange }: Choosing) {
  const played = auto.includes("all") ? sides : auto;
  const hand = (side: string, over: boolean) =>
    onChange({ own_dice, auto: over ? [...played, side] : played.filter((each) => each !== side) });
  return (
    <>
      {[...new Set(sides)].map((side) => (
        <Tick key={side} value={played.includes(side)} onChange={(over) => hand(side, over)}>
          {`Play the ${side} for me`}
        </Tick>
      ))}
      <Tick value={own_dice} onChange={(on) => onChange({ auto, own_dice: on })}>
        We throw real dice
      </Tick>
    </>
  );
}

function Table({ fight }: { fight: Fight }) {
  return (
    <div class="table" aria-busy={busy.value}>
      <div class="toolbar">
        <h2>{fight.name}</h2>
        <details class="menu">
          <summary>Options</summary>
          <div>
            {fight.question && (
              <WhoPlays
                sides={fight.sides}
                hands={fight}
                onChange={(hands) => play({ do: "hand over", ...hands })}
              />
            )}
            <Button onClick={() => download(`${fight.name}.json`, fight.saved)}>
              Save to a file
            </Button>
            <Button onClick={putAway}>Choose another encounter</Button>
            {fight.question && fight.unasked.length > 0 && (
              <select
                aria-label="Turn on a question that is being answered for you"
                value=""
                onChange={({ currentTarget }) => {
                  const wanted = fight.unasked[Number(currentTarget.value)];
                  currentTarget.value = "";
                  if (wanted) void play({ do: "ask", choice: wanted.choice, by: wanted.by });
                }}
              >
                <option value="">Also ask me about…</option>
                {fight.unasked.map(({ label }, place) => (
                  <option key={label} value={place}>
                    {label}
                  </option>
                ))}
              </select>
            )}
            <span class="quiet">Seed {fight.seed}</span>
          </div>
        </details>
      </div>
      <Board fight={fight} />
      <Story fight={fight} />
      <Asking fight={fight} />
    </div>
  );
}
