/** Everyone in the fight, and the game master's corrections to them. */

import { useState } from "preact/hooks";
import type { Fight, Seat } from "../../compiler/answers";
import { Button } from "../parts/button";
import { Dialog } from "../parts/dialog";
import { Refused } from "../parts/empty";
import { capital, grouped } from "../parts/words";
import { play, refusal } from "./moves";

export function Board({ fight }: { fight: Fight }) {
  const [corrected, setCorrected] = useState("");
  const seat = fight.board.find((each) => each.name === corrected);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
    <section class="board" aria-label="The board" tabIndex={0}>
      {grouped(fight.board, (each) => each.side ?? "others").map(([side, seats]) => (
        <div key={side}>
          <h3>{capital(side)}</h3>
          <ul>
            {seats.map((each) => (
              <Fighter
                key={each.name}
                seat={each}
                asked={each.name === fight.question?.by}
                correct={fight.question ? () => setCorrected(each.name) : undefined}
              />
            ))}
          </ul>
        </div>
      ))}
      {seat && <Corrections seat={seat} close={() => setCorrected("")} />}
    </section>
  );
}

type Shown = { seat: Seat; asked: boolean; correct: (() => void) | undefined };

function Fighter({ seat, asked, correct }: Shown) {
  return (
    <li class={`seat${asked ? " asked" : ""}${seat.standing ? "" : " fallen"}`}>
      <div>
        <strong>{seat.name}</strong>
        {correct && (
          <Button class="link" label={`Correct ${seat.name}`} onClick={correct}>
            Correct
          </Button>
        )}
      </div>
      {seat.gauge && (
        <progress
          aria-label={`What ${seat.name} has left`}
          value={seat.gauge[0]}
          max={seat.gauge[1]}
        />
      )}
      <dl>
        {seat.figures.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt> <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {seat.conditions && <p class="conditions">{capital(seat.conditions)}</p>}
    </li>
  );
}

function Corrections({ seat, close }: { seat: Seat; close: () => void }) {
  const { figures, gains, loses } = seat.corrections;
  const [amount, setAmount] = useState("1");
  const [gain, setGain] = useState(gains[0]);
  const [level, setLevel] = useState("");
  const correct = async (change: string) =>
    (await play({ do: "correct", who: seat.name, change })) && close();
  return (
    <Dialog title={`Correct ${seat.name}`} onClose={close}>
      <Refused words={refusal.value} />
      <p>
        <label class="inline">
          By how much
          <input
            type="number"
            min={1}
            value={amount}
            onInput={({ currentTarget }) => setAmount(currentTarget.value)}
          />
        </label>
      </p>
      {figures.map(({ label, less, more }) => (
        <p key={label} class="row">
          <Button onClick={() => correct(less.replace("#", amount))}>
            {label} − {amount}
          </Button>
          <Button onClick={() => correct(more.replace("#", amount))}>
            {label} + {amount}
          </Button>
        </p>
      ))}
      {gain && (
        <p class="row">
          <select
            aria-label="A condition to give"
            onChange={({ currentTarget }) => setGain(gains[currentTarget.selectedIndex])}
          >
            {gains.map(({ label }) => (
              <option key={label}>{label}</option>
            ))}
          </select>
          {gain.takes && (
            <input
              aria-label={`How much ${gain.label}`}
              placeholder="As usual"
              value={level}
              onInput={({ currentTarget }) => setLevel(currentTarget.value)}
            />
          )}
          <Button onClick={() => correct(`${gain.change} ${gain.takes ? level : ""}`)}>
            Give it
          </Button>
        </p>
      )}
      <p class="row">
        {loses.map(({ label, change }) => (
          <Button key={label} onClick={() => correct(change)}>
            End {label}
          </Button>
        ))}
      </p>
    </Dialog>
  );
}
