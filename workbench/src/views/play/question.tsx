/** The open question, with a button for each option, or the dice to throw. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Fight, Question } from "../../compiler/answers";
import { Button } from "../parts/button";
import { Refused } from "../parts/empty";
import { Tick } from "../parts/fields";
import { capital } from "../parts/words";
import { play, putAway, refusal } from "./moves";
import { Why } from "./story";

const MOST_FACE_BUTTONS = 20;

export function Asking({ fight }: { fight: Fight }) {
  const [always, setAlways] = useState(false);
  const panel = useRef<HTMLElement>(null);
  const { question } = fight;
  // The button that was pressed is gone, so the keyboard goes on from the next suggestion.
  useEffect(() => {
    const { activeElement, body } = document;
    const answered = activeElement === body || activeElement?.closest(".options");
    if (answered) panel.current?.querySelector<HTMLElement>(".primary")?.focus();
    setAlways(false);
  }, [fight]);
  return (
    <section class="asking" aria-label="What to do next" ref={panel}>
      <Refused words={refusal.value ?? fight.failure ?? undefined} />
      {fight.pending.map((change) => (
        <p key={change} class="quiet">
          When this turn ends: {change}
        </p>
      ))}
      <p class="prompt" aria-live="polite">
        {question?.by && <strong>{question.by}: </strong>}
        {question ? question.prompt || capital(question.name) : !fight.failure && fight.log.at(-1)}
      </p>
      <div class="options">
        {!question ? (
          <Button class="primary" onClick={putAway}>
            Choose another encounter
          </Button>
        ) : question.faces.length ? (
          <Throw key={fight.saved.length} question={question} />
        ) : (
          question.options.map((label, place) => (
            <Button
              key={label}
              class={place === question.suggestion ? "primary" : ""}
              onClick={() => play({ do: always ? "always" : "pick", place })}
            >
              {capital(label)}
              {place === question.suggestion && <span class="unseen"> (suggested)</span>}
              {question.figures[place] && <small> {question.figures[place]}</small>}
            </Button>
          ))
        )}
      </div>
      <p class="row">
        <Button disabled={!fight.can_undo} onClick={() => play({ do: "undo" })}>
          Undo
        </Button>
        <Why fight={fight} />
        {question && !question.faces.length && (
          <Tick value={always} onChange={setAlways}>
            Always answer so
          </Tick>
        )}
      </p>
    </section>
  );
}

function Throw({ question: { faces, dice, name } }: { question: Question }) {
  const [typed, setTyped] = useState("");
  const sides = [...new Set(faces)];

  function tap(face: number) {
    const all = `${typed.trim()} ${face}`.trim();
    setTyped(all);
    if (all.split(/[\s,]+/).length === dice) void play({ do: "throw", faces: all });
  }

  return (
    <>
      {sides.length <= MOST_FACE_BUTTONS &&
        sides.map((face) => (
          <Button key={face} class="face" onClick={() => tap(face)}>
            {String(face).replace("-", "−")}
          </Button>
        ))}
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          void play({ do: "throw", faces: typed });
        }}
      >
        <input
          aria-label={`The faces of ${name}`}
          placeholder={dice === 1 ? "The face" : `${dice} faces`}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button type="submit" class="primary">
          {typed ? "That's the throw" : "Roll for me"}
        </button>
      </form>
    </>
  );
}
