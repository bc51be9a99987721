/** The odds of the game's ready questions, or of any expressions side by side. */

import { signal } from "@preact/signals";
import type { Outline, Project } from "../../compiler/protocol";
import { longWork } from "../../compiler/work";
import { project } from "../../work/project";
import { Button } from "../parts/button";
import { Segments } from "../parts/fields";
import { OddsChart, type Reading } from "./odds-chart";
import { Pickers } from "./pickers";
import { Running } from "./running";

const work = longWork("odds");
const typed = signal("2d10\n3d6 + 1");
const asked = signal("");
const reading = signal<Reading>("exactly");

function askReady(question: string): void {
  asked.value = question;
  void work.start({ project: project.value as Project, question });
}

function askTyped(): void {
  const expressions = [...new Set(typed.value.split("\n").map((line) => line.trim()))];
  asked.value = "";
  void work.start({ project: project.value as Project, expressions: expressions.filter(Boolean) });
}

function askLines(lines: string): void {
  typed.value = lines.trim();
  askTyped();
}

export function OddsView({ outline }: { outline: Outline }) {
  const { value, report } = work.state.value;
  const isOrdered = value?.charts.some(({ shape }) => shape === "numbers" || shape === "steps");
  return (
    <>
      <h2>What are the odds?</h2>
      {outline.questions.length > 0 && (
        <p class="row">
          {outline.questions.map((name) => (
            <Button
              key={name}
              class="chip"
              pressed={asked.value === name}
              onClick={() => askReady(name)}
            >
              {name}
            </Button>
          ))}
        </p>
      )}
      {outline.rules.length > 0 && (
        <Pickers onAsk={askLines} onAdd={(line) => askLines(`${typed.value.trim()}\n${line}`)} />
      )}
      <div class="field">
        <label for="expressions">
          {outline.questions.length + outline.rules.length ? "Or any" : "Any"} dice or rule, with a
          line for each to compare
        </label>
        <textarea
          id="expressions"
          rows={2}
          spellcheck={false}
          autocapitalize="off"
          value={typed.value}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
          onKeyDown={({ key, ctrlKey, metaKey }) =>
            key === "Enter" && (ctrlKey || metaKey) && askTyped()
          }
        />
      </div>
      {outline.rules.length > 0 && (
        <details class="more">
          <summary>The rules that you can ask about</summary>
          <p>
            Give a rule what it needs in brackets, with a name of several words in quotes. To ask
            whether one roll beats another, write <code>roll 2d10 + 1 &gt; roll 2d10</code>.
          </p>
          <pre>{outline.rules.join("\n")}</pre>
        </details>
      )}
      <p class="row spread">
        <Button class="primary" onClick={askTyped}>
          Work out the odds
        </Button>
        {isOrdered && (
          <Segments
            label="How to read the chances"
            value={reading.value}
            options={[
              ["exactly", "Exactly"],
              ["at least", "At least"],
              ["at most", "At most"],
            ]}
            onChange={(chosen) => {
              reading.value = chosen;
            }}
          />
        )}
      </p>
      <Running work={work} done={report?.done} words={report?.words} />
      {value?.about && (
        <>
          <h3>{asked.value}</h3>
          <p class="notes">
            {value.about.words} It is written <code>{value.about.code}</code>.
          </p>
        </>
      )}
      {value?.charts.map((chart) => (
        <OddsChart key={chart.title} chart={chart} reading={reading.value} />
      ))}
      {value && <p class="notes">{value.notes.join("\n")}</p>}
    </>
  );
}
