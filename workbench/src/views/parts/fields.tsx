/** Small controls that several views use. */

import { Button } from "./button";

type Choosing<T> = {
  label: string;
  value: T;
  options: [value: T, words: string][];
  onChange: (value: T) => void;
};

export function Segments<T extends string>({ label, value, options, onChange }: Choosing<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([each, words]) => (
        <Button key={each} pressed={each === value} onClick={() => onChange(each)}>
          {words}
        </Button>
      ))}
    </fieldset>
  );
}

export function Select({ label, value, options, onChange }: Choosing<string>) {
  return (
    <label class="inline">
      <span>{label}</span>
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

type Ticking = { children: string; value: boolean; onChange: (value: boolean) => void };

export function Tick({ children, value, onChange }: Ticking) {
  return (
    <label class="inline">
      <input
        type="checkbox"
        checked={value}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {children}
    </label>
  );
}
