/** The modifiers that an entry has, could take, and can't. */

import { useState } from "preact/hooks";
import type { Form, Offer } from "../../compiler/protocol";
import { Button } from "../parts/button";
import { grouped } from "../parts/words";
import { Field } from "./controls";
import { setSlot } from "./editing";

export function Modifiers({ form }: { form: Form }) {
  const [wanted, setWanted] = useState("");
  const words = wanted.trim().toLowerCase();
  const found = form.modifiers.filter((each) =>
    `${each.name} ${each.effect}`.toLowerCase().includes(words),
  );
  const isBarred = (offer: Offer) => !!offer.barred && !offer.taken.length;
  const barred = found.filter(isBarred);
  const open = found.filter((each) => !isBarred(each));
  return (
    <section class="modifiers">
      <div class="row spread">
        <h3>{form.modifierNoun}</h3>
        <input
          type="search"
          aria-label={`Search the ${form.modifierNoun.toLowerCase()}`}
          placeholder="Search"
          value={wanted}
          onInput={({ currentTarget }) => setWanted(currentTarget.value)}
        />
      </div>
      {!found.length && <p class="quiet">Nothing has those words. Try fewer.</p>}
      {grouped(open, (each) => each.group).map(([group, offers]) => (
        <div key={group}>
          {group && <h4>{group}</h4>}
          <Offers offers={offers} form={form} />
        </div>
      ))}
      {barred.length > 0 && (
        <details class="barred" open={!!words}>
          <summary>
            {barred.length} that {form.name} can't take, and why
          </summary>
          <Offers offers={barred} form={form} />
        </details>
      )}
    </section>
  );
}

function Offers({ offers, form }: { offers: Offer[]; form: Form }) {
  return (
    <ul class="offers">
      {offers.map((offer) => (
        <Tile key={offer.name} offer={offer} add={() => setSlot(form.addSlot, offer.code)} />
      ))}
    </ul>
  );
}

function Tile({ offer, add }: { offer: Offer; add: () => void }) {
  const { name, price, effect, code, barred, taken } = offer;
  const last = taken.at(-1);
  return (
    <li class={last ? "taken" : undefined}>
      <Button
        class="offer"
        pressed={!!last}
        disabled={!last && !code}
        onClick={() => (last ? setSlot(last.slot, null) : add())}
      >
        <strong>{name}</strong>
        <span class="cost">{price}</span>
        <span class="effect">{effect}</span>
      </Button>
      {barred && !last && <p class="why">{barred}</p>}
      {taken
        .filter((each) => each.controls.length)
        .map(({ slot, label, controls }) => (
          <fieldset key={String(slot)} class="arguments" aria-label={label}>
            {controls.map((control) => (
              <Field key={String(control.slot)} control={control} />
            ))}
            {taken.length > 1 && (
              <Button
                class="icon-button"
                label={`Remove ${label}`}
                onClick={() => setSlot(slot, null)}
              >
                ×
              </Button>
            )}
          </fieldset>
        ))}
      {last && code && (
        <Button class="add" onClick={add}>
          Another {name}
        </Button>
      )}
    </li>
  );
}
