/** Make entries by form. */

import { useEffect, useLayoutEffect } from "preact/hooks";
import { useAnswer } from "../../compiler/hooks";
import type { EntryName, Form, Outline, Project } from "../../compiler/protocol";
import { checked, errorsIn, outline } from "../../work/checking";
import { chosenEntry, goToText } from "../../work/navigation";
import { project } from "../../work/project";
import { Button } from "../parts/button";
import { Empty, NoOutline, Refused, Waiting } from "../parts/empty";
import { capital, plural } from "../parts/words";
import { Fields } from "./controls";
import {
  addEntry,
  canUndo,
  isNamed,
  removeEntry,
  retitle,
  showing,
  underWay,
  undo,
} from "./editing";
import { Modifiers } from "./modifiers";
import { Left, Price, Summary } from "./summary";

const mayDelete = ({ name, mentions }: Form) =>
  !mentions || confirm(`${name} is used in ${plural(mentions, "other place")}. Delete it anyway?`);

export function Build() {
  const known = outline.value;
  const own = known?.kinds.flatMap((kind) => kind.entries.filter((each) => each.own)) ?? [];
  const current = checked.value?.of === project.value && checked.value?.outline;
  useEffect(() => {
    const chosen = chosenEntry.peek();
    const first = own[0] && { kind: own[0].kind, key: own[0].key };
    if (current && !own.some((each) => isNamed(chosen, each))) chosenEntry.value = first;
  }, [current]);
  if (!known) return <NoOutline />;
  return (
    <div class="build" aria-busy={underWay.value > 0}>
      {errorsIn(checked.value?.problems ?? []).some((each) => each.unread) && (
        <p class="stale">
          Part of the text can't be read, so an entry may be missing here. Nothing is lost:{" "}
          <a href="#write">Write</a> shows the mistake.
        </p>
      )}
      <Entries outline={known} />
      {chosenEntry.value ? (
        <EntryForm entry={chosenEntry.value} outline={known} />
      ) : (
        <Empty title="Make your first thing">
          {known.kinds.length ? (
            "Choose what to make from the list. It starts simple, and you add to it."
          ) : (
            <>
              This ruleset has no kinds of things yet. Declare one in <a href="#write">Write</a>.
            </>
          )}
        </Empty>
      )}
    </div>
  );
}

function Entries({ outline }: { outline: Outline }) {
  const isShown = (kind: Outline["kinds"][number]) => kind.usual || kind.entries.some((e) => e.own);
  const others = outline.kinds.filter((kind) => !isShown(kind));
  return (
    <nav class="entries" aria-label="Your entries">
      {outline.kinds.filter(isShown).map((kind) => (
        <section key={kind.name}>
          <h2>{capital(kind.noun)}</h2>
          {kind.entries
            .filter((each) => each.own)
            .map(({ key, name }) => (
              <Button
                key={key}
                class="entry"
                pressed={isNamed(chosenEntry.value, { kind: kind.name, key })}
                onClick={() => {
                  chosenEntry.value = { kind: kind.name, key };
                }}
              >
                {name}
              </Button>
            ))}
          <Button class="add" onClick={() => addEntry(kind.name, null)}>
            New {kind.noun}
          </Button>
        </section>
      ))}
      {others.length > 0 && (
        <details>
          <summary>Other kinds</summary>
          {others.map((kind) => (
            <Button key={kind.name} class="add" onClick={() => addEntry(kind.name, null)}>
              New {kind.noun}
            </Button>
          ))}
        </details>
      )}
      <Button
        class="link"
        onClick={() => {
          const title = prompt("What is it called?", outline.title)?.trim();
          if (title) void retitle(title);
        }}
      >
        Rename the book…
      </Button>
    </nav>
  );
}

function EntryForm({ entry, outline }: { entry: EntryName; outline: Outline }) {
  const of = project.value as Project;
  const { value: form, refusal, busy } = useAnswer("form", { project: of, entry });
  useLayoutEffect(() => form && showing(form), [form]);
  if (!form) return refusal ? <Refused words={refusal} /> : <Waiting>Laying out the form…</Waiting>;
  return (
    <>
      <section class="form" aria-label={form.name} aria-busy={busy}>
        <Heading form={form} outline={outline} />
        <Refused words={refusal} />
        {!form.editable && (
          <p class="stale">
            This comes from {form.path}, so it is changed there. A copy can be changed here.
          </p>
        )}
        <fieldset key={`${form.kind} ${form.serial}`} disabled={!form.editable || !!refusal}>
          <Fields controls={form.controls} />
          {form.modifiers.length > 0 && <Modifiers form={form} />}
        </fieldset>
      </section>
      <Summary form={form} of={of} />
    </>
  );
}

function Heading({ form, outline }: { form: Form; outline: Outline }) {
  const kind = outline.kinds.find((each) => each.name === form.kind);
  return (
    <>
      <div class="heading">
        <h2>{form.name}</h2>
        <Price form={form} />
        <Left form={form} />
      </div>
      <p class="row tools">
        <Button class="small" disabled={!canUndo()} onClick={undo}>
          Undo
        </Button>
        <Button class="small" onClick={() => goToText(form.path, form.place)}>
          See the text
        </Button>
        <Button
          class="small"
          disabled={!form.editable}
          onClick={() => mayDelete(form) && removeEntry(form.name)}
        >
          Delete
        </Button>
        <select
          class="small"
          aria-label={`Make a new ${kind?.noun} as a copy`}
          value=""
          onChange={({ currentTarget }) => {
            void addEntry(form.kind, currentTarget.value);
            currentTarget.value = "";
          }}
        >
          <option value="">New, as a copy of…</option>
          {kind?.entries.map(({ key, name }) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      </p>
    </>
  );
}
