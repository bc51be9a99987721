/** Who wins an encounter when both sides play well. */

import * as Plot from "@observablehq/plot";
import { signal } from "@preact/signals";
import type { Playtest } from "../../compiler/answers";
import type { Outline, Project } from "../../compiler/protocol";
import { longWork } from "../../compiler/work";
import { go } from "../../work/navigation";
import { project } from "../../work/project";
import { Button } from "../parts/button";
import { Empty } from "../parts/empty";
import { Select } from "../parts/fields";
import { Figures } from "../parts/figures";
import { capital, percent, plural } from "../parts/words";
import { mayLeave, resume, start } from "../play/moves";
import { COLOURS, Drawing, labelRoom } from "./drawing";
import { Running } from "./running";

const work = longWork("playtest");
const chosen = signal("");

export function PlaytestView({ outline: { encounters, sides } }: { outline: Outline }) {
  const encounter = (encounters.find(({ key }) => key === chosen.value) ?? encounters[0])?.key;
  if (!encounter) {
    return (
      <Empty title="There is no encounter to playtest">
        {sides.length
          ? "Make one in Build: put fighters on each side."
          : "These rules don't say how a fight goes, which takes a `play on` declaration. Odds works for any rule."}
      </Empty>
    );
  }
  const { value, report, of } = work.state.value;
  const found = value ?? report;
  const run = () => work.start({ project: project.value as Project, encounter, seed: 0 });
  return (
    <>
      <h2>Who wins?</h2>
      <p class="row">
        <Select
          label="Encounter"
          value={encounter}
          options={encounters.map(({ key, name }) => [key, name])}
          onChange={(key) => {
            chosen.value = key;
          }}
        />
        <Button class="primary" onClick={run}>
          Playtest it
        </Button>
      </p>
      <Running work={work} done={report?.done} words={report && plural(report.played, "fight")} />
      {found && of ? (
        <Findings found={found} of={of} />
      ) : (
        <p class="quiet">
          Both sides learn to play it, and then fight it out a few thousand times.
        </p>
      )}
    </>
  );
}

function chances({ sides }: Playtest) {
  const rows = sides.map(({ name, wins, interval: [low, high] }) => ({
    name: capital(name),
    wins,
    low,
    high,
  }));
  const names = rows.map(({ name }) => name);
  return (width: number): Plot.PlotOptions => ({
    height: rows.length * 42 + 34,
    marginLeft: labelRoom(names, width).marginLeft,
    marginTop: 0,
    x: { domain: [0, 1], tickFormat: "%", ticks: 5, grid: true, label: null },
    y: { domain: names, label: null, tickSize: 0, padding: 0.25 },
    color: { domain: names, range: COLOURS },
    marks: [
      Plot.barX(rows, { y: "name", x: "wins", fill: "name" }),
      Plot.ruleY(rows, { y: "name", x1: "low", x2: "high", strokeWidth: 2, marker: "tick" }),
    ],
  });
}

function Findings({ found, of }: { found: Playtest; of: Project }) {
  const { sides, undecided, rounds, fighters, tactics, failures, encounter } = found;
  const tracks = [...new Set(fighters.flatMap(({ left }) => Object.keys(left)))];

  async function replay({ seed, answers }: Playtest["failures"][number]) {
    await resume();
    if (!mayLeave()) return;
    await start({ project: of, encounter, seed, answers, auto: ["all"], own_dice: false });
    go("play");
  }

  return (
    <section>
      <h3>
        {encounter}: {found.complete ? plural(found.trials, "fight") : "the estimate so far"}
      </h3>
      <ul class="shares">
        {sides.map(({ name, wins, interval: [low, high] }) => (
          <li key={name}>
            <strong>{percent(wins, 0)}</strong> {name}
            <span class="quiet">
              {percent(low, 0)} to {percent(high, 0)}
            </span>
          </li>
        ))}
        {undecided > 0 && (
          <li>
            <strong>{percent(undecided, 0)}</strong> undecided
          </li>
        )}
      </ul>
      <Drawing label="Each side's chance to win" options={chances(found)} />
      <p class="notes">{found.assumption} Each range holds the true chance 19 times in 20.</p>
      {failures.map((each) => (
        <p key={each.message} class="refused">
          A rule failed in {plural(each.fights, "fight")}, at line {each.line}: {each.message}{" "}
          <Button class="link" onClick={() => replay(each)}>
            Watch one
          </Button>
        </p>
      ))}
      {!!rounds?.mean && (
        <p>
          A fight lasts {rounds.mean.toFixed(1)} rounds on average, and 8 in 10 last {rounds.low}
          {rounds.low < rounds.high && ` to ${rounds.high}`}.
        </p>
      )}
      <h4>Who falls, and what the rest have left on average</h4>
      <Figures
        label="The fighters"
        headings={["Fighter", "Side", "Falls", ...tracks]}
        rows={fighters.map(({ name, side, falls, left }) => [
          name,
          side,
          falls === null ? "—" : percent(falls, 0),
          ...tracks.map((track) => left[track]?.toFixed(1) ?? "—"),
        ])}
      />
      {tactics.length > 0 && <h4>The tactics that they found</h4>}
      {tactics.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </section>
  );
}
