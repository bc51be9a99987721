/** One control of a form, of whichever type the compiler describes. */

import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Control, Option } from "../../compiler/protocol";
import { Button } from "../parts/button";
import { grouped } from "../parts/words";
import { setSlot } from "./editing";

type Of<T extends Control["type"]> = Control & { type: T };
type Props<T extends Control["type"]> = { control: Of<T>; id: string };

const AFTER_TYPING = 400;

export function Fields({ controls }: { controls: Control[] }) {
  // One that is filled in stays where it was, under the user's hand.
  const tucked = useRef(new Set<string>()).current;
  for (const { slot, rare } of controls) if (rare) tucked.add(String(slot));
  const isTucked = ({ slot }: Control) => tucked.has(String(slot));
  const grid = (some: Control[]) => (
    <div class="fields">
      {some.map((each) => (
        <Field key={String(each.slot)} control={each} />
      ))}
    </div>
  );
  return (
    <>
      {grid(controls.filter((each) => !isTucked(each)))}
      {controls.some(isTucked) && (
        <details class="more">
          <summary>More</summary>
          {grid(controls.filter(isTucked))}
        </details>
      )}
    </>
  );
}

export function Field({ control, bare }: { control: Control; bare?: boolean }) {
  const id = useId();
  const help = control.help && (
    <small class="help" id={`${id}-help`}>
      {control.help}
    </small>
  );
  if (control.type === "list" || control.type === "record") {
    return (
      <fieldset class={`field wide ${control.type}`}>
        <legend class={bare ? "unseen" : undefined}>{control.label}</legend>
        {help}
        {control.type === "list" ? (
          <Items control={control} id={id} />
        ) : (
          <>
            <Fields controls={control.fields} />
            {!bare && (
              <Button class="link" onClick={() => setSlot(control.slot, null)}>
                Choose another
              </Button>
            )}
          </>
        )}
      </fieldset>
    );
  }
  return (
    <div class={`field ${control.type === "prose" ? "wide" : control.type}`}>
      <label for={id} class={bare ? "unseen" : undefined}>
        {control.label}
      </label>
      {control.type === "choice" ? (
        <Choice control={control} id={id} />
      ) : control.type === "number" ? (
        <Stepper control={control} id={id} />
      ) : (
        <Typed control={control} id={id} />
      )}
      {help}
    </div>
  );
}

/** What is typed stays as typed until the field is left, whatever the compiler makes of it. */
function useDraft({ slot, value }: Of<"number" | "name" | "text" | "prose" | "code">) {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const unsent = useRef<string | undefined>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const editing = useRef(false);
  useEffect(() => {
    if (!editing.current || value === draft) setDraft(undefined);
  }, [value]);

  function send() {
    clearTimeout(timer.current);
    if (unsent.current !== undefined) void setSlot(slot, unsent.current.trim() || null);
    unsent.current = undefined;
  }

  function type(text: string, wait?: number) {
    editing.current = true;
    unsent.current = text;
    setDraft(text);
    clearTimeout(timer.current);
    if (wait !== undefined) timer.current = setTimeout(send, wait);
  }

  function leave() {
    editing.current = false;
    if (unsent.current === undefined) setDraft(undefined);
    send();
  }

  return { shown: draft ?? value, type, leave };
}

function Typed({ control, id }: Props<"name" | "text" | "prose" | "code">) {
  const { shown, type, leave } = useDraft(control);
  // Half-typed code, or half a name, could be refused, so they wait until the field is left.
  const wait = control.type === "code" || control.type === "name" ? undefined : AFTER_TYPING;
  const shared = {
    id,
    value: shown,
    placeholder: control.usual,
    "aria-describedby": control.help ? `${id}-help` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => type(event.currentTarget.value, wait),
    onChange: leave,
    onBlur: leave,
  };
  return control.type === "prose" ? <textarea rows={2} {...shared} /> : <input {...shared} />;
}

function Stepper({ control, id }: Props<"number">) {
  const { shown, type, leave } = useDraft(control);
  const [least, most] = [control.least ?? -Infinity, control.most ?? Infinity];
  const now = Number(shown || control.usual) || 0;
  const step = (by: number) => type(String(Math.min(most, Math.max(least, now + by))), 0);
  return (
    <span class="stepper" onFocusOut={leave}>
      <Button label={`${control.label}: one less`} disabled={now <= least} onClick={() => step(-1)}>
        −
      </Button>
      <input
        id={id}
        type="number"
        min={control.least ?? undefined}
        max={control.most ?? undefined}
        value={shown}
        placeholder={control.usual}
        aria-describedby={control.help ? `${id}-help` : undefined}
        onInput={({ currentTarget }) => type(currentTarget.value, AFTER_TYPING)}
      />
      <Button label={`${control.label}: one more`} disabled={now >= most} onClick={() => step(1)}>
        +
      </Button>
    </span>
  );
}

function Options({ options }: { options: Option[] }) {
  return (
    <>
      {grouped(options, (each) => each.group).map(([group, members]) => {
        const listed = members.map(({ code, label }) => (
          <option key={code} value={code}>
            {label}
          </option>
        ));
        return group ? (
          <optgroup key={group} label={group}>
            {listed}
          </optgroup>
        ) : (
          listed
        );
      })}
    </>
  );
}

function Choice({ control, id }: Props<"choice">) {
  return (
    <select
      id={id}
      value={control.value}
      aria-describedby={control.help ? `${id}-help` : undefined}
      onChange={({ currentTarget }) => setSlot(control.slot, currentTarget.value || null)}
    >
      {(control.usual || !control.value) && <option value="">{control.usual || "Choose…"}</option>}
      <Options options={control.options} />
    </select>
  );
}

function Items({ control }: Props<"list">) {
  const add = (code: string) => setSlot([...control.slot, "+"], code);
  const [first, ...others] = control.options;
  return (
    <>
      {!control.written && control.usual && (
        <p class="quiet">Unless you add some: {control.usual}</p>
      )}
      <ul class="items">
        {control.items.map((item) => (
          <li key={String(item.slot)}>
            <Field control={item} bare />
            <Button
              class="icon-button"
              label={`Remove ${item.label}`}
              onClick={() => setSlot(item.slot, null)}
            >
              ×
            </Button>
          </li>
        ))}
        <li>
          {first && !others.length ? (
            <Button class="add" label={`Add to ${control.label}`} onClick={() => add(first.code)}>
              Add
            </Button>
          ) : (
            <select
              class="adding"
              aria-label={`Add to ${control.label}`}
              value=""
              onChange={({ currentTarget }) => {
                void add(currentTarget.value);
                currentTarget.value = "";
              }}
            >
              <option value="">+ Add…</option>
              <Options options={control.options} />
            </select>
          )}
        </li>
      </ul>
    </>
  );
}
