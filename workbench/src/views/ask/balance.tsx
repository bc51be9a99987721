/** How the homebrew's entries stand among the game's own. */

import * as Plot from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { Figure, Ranking } from "../../compiler/answers";
import type { Outline, Project } from "../../compiler/protocol";
import { longWork } from "../../compiler/work";
import { project } from "../../work/project";
import { Button } from "../parts/button";
import { Empty } from "../parts/empty";
import { Select } from "../parts/fields";
import { Figures } from "../parts/figures";
import { percent } from "../parts/words";
import { COLOURS, Drawing, labelRoom } from "./drawing";
import { Running } from "./running";

const work = longWork("balance");
const ROW = 20;
const [OURS, THEIRS] = [COLOURS[0], COLOURS.at(-1)];

const isMixed = ({ entries }: Ranking) => entries.some((each) => each.homebrew);

export function BalanceView({ outline }: { outline: Outline }) {
  if (!outline.measures.length) {
    return (
      <Empty title="These rules have no measures">
        A measure says what makes an entry good. Add one in <a href="#write">Write</a>, such as{" "}
        <code>{'measure "Mean damage" on Weapon { mean(roll damage) }'}</code>.
      </Empty>
    );
  }
  const { value, report } = work.state.value;
  const rankings = value?.rankings ?? [];
  const shown = rankings.some(isMixed) ? rankings.filter(isMixed) : rankings;
  return (
    <>
      <h2>Is it too strong?</h2>
      <p class="row">
        <Button class="primary" onClick={() => work.start({ project: project.value as Project })}>
          Weigh everything
        </Button>
        {!value && (
          <span class="quiet">Each entry is measured against the others of its kind.</span>
        )}
      </p>
      <Running work={work} done={report?.done} words={report?.words} />
      <ul class="verdicts">
        {value?.verdicts.map(({ verdict, text }) => (
          <li key={text} class={verdict}>
            {text}
          </li>
        ))}
      </ul>
      {rankings.length > 0 && !outline.bases.length && (
        <p class="quiet">This is a whole game, so there is no base to judge its entries against.</p>
      )}
      {value && !rankings.length && (
        <p>
          No entry has any of the measures yet. Make one in <a href="#build">Build</a>.
        </p>
      )}
      {shown.map((ranking, place) => (
        <Standings
          key={`${ranking.kind} ${ranking.measures}`}
          ranking={ranking}
          number={place + 1}
        />
      ))}
    </>
  );
}

function inWords(figure: Figure | undefined, isShare: boolean): string {
  if (!figure) return "";
  const { value, method, margin } = figure;
  const words = isShare ? percent(value, margin ? 0 : 1) : value.toFixed(2).replace("-", "−");
  return margin
    ? `${words} ± ${Math.round(margin * 100)}`
    : method === "exact"
      ? words
      : `~${words}`;
}

function dots({ entries, shares }: Ranking, measure: string) {
  const isShare = shares.includes(measure);
  const rows = entries
    .flatMap(({ name, key, homebrew, figures: { [measure]: figure } }) =>
      figure
        ? [{ name, key, homebrew, figure, value: figure.value, margin: figure.margin ?? 0 }]
        : [],
    )
    .sort((one, other) => other.value - one.value);
  const ours = rows.filter((each) => each.homebrew);
  const colour = ({ homebrew }: { homebrew: boolean }) => (homebrew ? OURS : THEIRS);
  return (width: number): Plot.PlotOptions => {
    const names = rows.map(({ name }) => name);
    const { marginLeft, cut } = labelRoom(names, width);
    const named = (some: typeof rows, style: Plot.TextOptions) =>
      Plot.text(some, {
        y: "key",
        text: ({ name }) => cut(name),
        frameAnchor: "left",
        textAnchor: "end",
        dx: -10,
        ...style,
      });
    const within = (share: number) => Math.min(1, Math.max(0, share));
    return {
      height: rows.length * ROW + 36,
      marginLeft,
      marginBottom: 4,
      x: {
        axis: "top",
        label: null,
        grid: true,
        ticks: width < 500 ? 3 : 6,
        ...(isShare ? { domain: [0, 1], tickFormat: "%" } : { nice: true }),
      },
      y: { domain: rows.map(({ key }) => key), axis: null },
      marks: [
        Plot.ruleY(ours, { y: "key", stroke: OURS, strokeOpacity: 0.14, strokeWidth: ROW - 2 }),
        named(
          rows.filter((each) => !each.homebrew),
          {},
        ),
        named(ours, { fill: OURS, fontWeight: "bold" }),
        Plot.ruleY(
          rows.filter(({ margin }) => margin),
          {
            y: "key",
            x1: ({ value, margin }) => within(value - margin),
            x2: ({ value, margin }) => within(value + margin),
            stroke: colour,
          },
        ),
        Plot.dot(rows, {
          y: "key",
          x: "value",
          fill: colour,
          r: 4.5,
          symbol: ({ homebrew }: { homebrew: boolean }) => (homebrew ? "diamond2" : "circle"),
          title: ({ name, figure }) => `${name}: ${inWords(figure, isShare)}`,
        }),
      ],
    };
  };
}

function Standings({ ranking, number }: { ranking: Ranking; number: number }) {
  const { kind, measures, about, shares, entries } = ranking;
  const [measure, setMeasure] = useState(measures[0] ?? "");
  return (
    <figure class="chart">
      <figcaption>
        <Select
          label={`${kind}, by`}
          value={measure}
          options={measures.map((each) => [each, each])}
          onChange={setMeasure}
        />
      </figcaption>
      <p class="notes">
        {about[measure]} {isMixed(ranking) && "Yours are marked."}
      </p>
      <Drawing label={`Each ${kind} by ${measure}`} options={dots(ranking, measure)} />
      <details>
        <summary>The figures</summary>
        <Figures
          label={`The figures of plot ${number}`}
          headings={[kind, ...measures]}
          rows={entries.map(({ name, homebrew, figures }) => [
            homebrew ? `${name} (yours)` : name,
            ...measures.map((each) => inWords(figures[each], shares.includes(each))),
          ])}
        />
      </details>
    </figure>
  );
}
