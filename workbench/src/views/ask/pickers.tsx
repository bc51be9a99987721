/** Puts a question of odds together from lists: a rule, and what it is given. */

import { signal } from "@preact/signals";
import { useAnswer } from "../../compiler/hooks";
import { project, projectId } from "../../work/project";
import { Button } from "../parts/button";
import { Select } from "../parts/fields";

const rule = signal("");
const picked = signal<Record<string, string>>({});
projectId.subscribe(() => {
  rule.value = "";
  picked.value = {};
});

function pick(name: string, code: string): void {
  picked.value = { ...picked.value, [name]: code };
}

type Asking = { onAsk: (expression: string) => void; onAdd: (expression: string) => void };

export function Pickers({ onAsk, onAdd }: Asking) {
  const asked = project.value && { project: project.value, rule: rule.value, picked: picked.value };
  const { value, refusal, busy } = useAnswer("pickers", asked);
  if (!value || refusal) return null;
  return (
    <fieldset class="field pickers" aria-busy={busy}>
      <legend>Pick a rule, and what it is given</legend>
      <p class="row">
        <Select
          label="Rule"
          value={rule.value || value.rule}
          options={value.rules}
          onChange={(name) => {
            picked.value = {};
            rule.value = name;
          }}
        />
        {value.pickers.map(({ name, label, options, value: code }) =>
          options.length ? (
            <Select
              key={name}
              label={label}
              value={picked.value[name] ?? code}
              options={options}
              onChange={(chosen) => pick(name, chosen)}
            />
          ) : (
            <label key={name} class="inline">
              <span>{label}</span>
              <input
                size={6}
                placeholder={code || "As usual"}
                value={picked.value[name] ?? ""}
                onInput={({ currentTarget }) => pick(name, currentTarget.value)}
              />
            </label>
          ),
        )}
      </p>
      <p class="row">
        <Button disabled={busy} onClick={() => onAsk(value.expression)}>
          Ask this
        </Button>
        <Button disabled={busy} onClick={() => onAdd(value.expression)}>
          Compare with the lines below
        </Button>
      </p>
    </fieldset>
  );
}
