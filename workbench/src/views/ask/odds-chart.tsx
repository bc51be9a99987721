/** One distribution, or several over the same outcomes, as a plot and a table. */

import * as Plot from "@observablehq/plot";
import type { Chart, Series } from "../../compiler/answers";
import { Figures } from "../parts/figures";
import { capital, percent } from "../parts/words";
import { COLOURS, Drawing, labelRoom } from "./drawing";

export type Reading = "exactly" | "at least" | "at most";

const MOST_DOTS = 60;
const ROW = 26;

function read({ chances }: Series, reading: Reading): number[] {
  if (reading === "exactly") return chances;
  let total = 0;
  const add = (chance: number) => {
    total = Math.min(1, total + chance);
    return total > 1 - 1e-12 ? 1 : total;
  };
  return reading === "at most" ? chances.map(add) : chances.toReversed().map(add).reverse();
}

/** A bar for each label, with its figure at the end. */
function bars(rows: [string, number][], words: (value: number) => string, most?: number) {
  return (width: number): Plot.PlotOptions => {
    const labels = rows.map(([label]) => label);
    const { marginLeft, cut } = labelRoom(labels, width);
    const along = { y: "0", x: "1" };
    return {
      height: rows.length * ROW + 8,
      marginLeft,
      marginRight: 60,
      marginBottom: 0,
      x: { axis: null, zero: true, ...(most ? { domain: [0, most] } : {}) },
      y: { domain: labels, label: null, tickSize: 0, tickFormat: cut, padding: 0.25 },
      marks: [
        Plot.barX(rows, { ...along, fill: COLOURS[0] }),
        Plot.text(rows, {
          y: "0",
          x: ([, value]) => Math.max(0, value),
          text: ([, value]) => words(value),
          textAnchor: "start",
          dx: 6,
        }),
      ],
    };
  };
}

function curves({ series, outcomes, numbers, shape }: Chart, reading: Reading) {
  const points = series.flatMap((each) => {
    const [first, last] = [each.chances.findIndex(Boolean), each.chances.findLastIndex(Boolean)];
    return read(each, reading)
      .map((chance, at) => ({ label: each.label, x: numbers[at] ?? outcomes[at], at, chance }))
      .filter(({ at }) => reading !== "exactly" || (at >= first && at <= last));
  });
  const title = ({ label, at, chance }: (typeof points)[number]) =>
    `${label}\n${capital(reading)} ${outcomes[at]}: ${percent(chance, 2)}`;
  const place = { x: "x", y: "chance" };
  const whole = numbers.every(Number.isInteger);
  return (width: number): Plot.PlotOptions => ({
    height: Math.min(360, Math.max(240, width * 0.5)),
    marginLeft: 46,
    marginBottom: 34,
    x:
      shape === "numbers"
        ? {
            label: null,
            inset: 8,
            ...(whole ? { interval: 1, type: "linear", tickFormat: "d" } : {}),
          }
        : {
            label: null,
            type: "point",
            domain: outcomes,
            tickRotate: width < outcomes.length * 70 ? -30 : 0,
          },
    y: { label: null, tickFormat: "%", grid: true, zero: true, nice: true },
    color: { domain: series.map((each) => each.label), range: COLOURS },
    marks: [
      Plot.ruleY([0]),
      Plot.areaY(points, {
        ...place,
        fill: "label",
        fillOpacity: 0.1,
        y2: "chance",
        y1: () => 0,
        y: undefined,
      }),
      Plot.line(points, { ...place, stroke: "label", strokeWidth: 2 }),
      outcomes.length <= MOST_DOTS ? Plot.dot(points, { ...place, fill: "label", r: 3.5 }) : null,
      Plot.tip(points, Plot.pointer({ ...place, title, fill: "var(--raised)" })),
    ],
  });
}

const mean = (value: number) => value.toFixed(2).replace("-", "−");

/** The drawing that suits it, and what that shows. Too many curves give way to their means. */
function drawingOf(chart: Chart, reading: Reading) {
  const { series, shape, outcomes } = chart;
  const only = series.length === 1 ? series[0] : undefined;
  const each = (figure: (one: Series) => number) =>
    series.map((one): [string, number] => [one.label, figure(one)]);
  if (shape === "test") {
    return {
      says: "The chance of yes",
      options: bars(
        each((s) => s.chances[1] ?? 0),
        percent,
        1,
      ),
    };
  }
  if (only && shape !== "numbers") {
    const rows = read(only, reading).map((chance, at): [string, number] => [
      outcomes[at] ?? "",
      chance,
    ]);
    return { says: `The chance of ${reading} each result`, options: bars(rows, percent) };
  }
  if (series.length <= COLOURS.length) {
    return {
      says: `The chance of ${reading} each result`,
      options: curves(chart, reading),
      keyed: true,
    };
  }
  if (shape !== "numbers") return undefined;
  return {
    says: "The mean result",
    options: bars(
      each((s) => s.mean ?? 0),
      mean,
    ),
  };
}

export function OddsChart({ chart, reading: wanted }: { chart: Chart; reading: Reading }) {
  const { title, series, outcomes, shape } = chart;
  const reading = shape === "numbers" || shape === "steps" ? wanted : "exactly";
  const drawing = outcomes.length ? drawingOf(chart, reading) : undefined;
  const columns = series.map((each) =>
    read(each, reading).map((chance, at) => {
      const fraction = reading === "exactly" && series.length === 1 && each.fractions[at];
      return fraction ? `${percent(chance, 2)} (${fraction})` : percent(chance, 2);
    }),
  );
  const isWide = series.length > outcomes.length;
  return (
    <figure class="chart">
      <figcaption>{[title, drawing?.says].filter(Boolean).join(": ")}</figcaption>
      {drawing?.keyed && (
        <ul class="key">
          {series.map((each, at) => (
            <li key={each.label} style={{ "--colour": COLOURS[at] }}>
              {each.label} {each.mean !== null && <span class="quiet">mean {mean(each.mean)}</span>}
            </li>
          ))}
        </ul>
      )}
      {drawing && <Drawing label={drawing.says} options={drawing.options} />}
      <details open={!drawing}>
        <summary>The figures{title && ` for ${title}`}</summary>
        <Figures
          label={`The figures for ${title || "the result"}`}
          headings={[capital(reading), ...(isWide ? outcomes : series.map((each) => each.label))]}
          rows={
            isWide
              ? series.map((each, at) => [each.label, ...(columns[at] ?? [])])
              : outcomes.map((words, at) => [words, ...columns.map((column) => column[at] ?? "")])
          }
        />
      </details>
    </figure>
  );
}
