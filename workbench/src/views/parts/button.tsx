import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { complain } from "../../work/notices";

type Props = {
  children: ComponentChildren;
  onClick: () => unknown;
  class?: string;
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
};

export function Button(props: Props) {
  return (
    <button
      type="button"
      class={props.class}
      aria-label={props.label}
      title={props.label}
      aria-pressed={props.pressed}
      disabled={props.disabled}
      onClick={() => props.onClick()}
    >
      {props.children}
    </button>
  );
}

type Picking = { children: string; many?: boolean; onFiles: (files: File[]) => Promise<void> };

export function FileButton({ children, many, onFiles }: Picking) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()}>{children}</Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={many}
        onChange={({ currentTarget }) => {
          const chosen = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
          if (chosen.length) onFiles(chosen).catch(complain);
        }}
      />
    </>
  );
}
