/** The compiler's colours, diagnostics, completion and hover, through CodeMirror's hooks. */

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import { ask } from "../../compiler/client";
import type { Project } from "../../compiler/protocol";
import type { Checked } from "../../work/checking";
import { project } from "../../work/project";
import { applyFix } from "../parts/problems";

const WORD = /[\p{L}\p{N}_]*/u;
const recolour = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) =>
    effects.find((each) => each.is(recolour))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showFindings(
  editor: EditorView,
  { problems, highlights, path, of }: Checked,
): void {
  const marks = highlights.map(([from, to, role]) =>
    Decoration.mark({ class: `code-${role}` }).range(from, to),
  );
  const diagnostics = problems
    .filter((each) => each.path === path)
    .map(({ from, to, severity, message, hint, fixes }) => ({
      from,
      to,
      severity,
      message: hint ? `${message}\n${hint}` : message,
      actions: fixes.map((fix) => ({
        name: fix.title.replaceAll("`", ""),
        apply: () => applyFix(fix, of),
      })),
    }));
  editor.dispatch(setDiagnostics(editor.state, diagnostics), {
    effects: recolour.of(Decoration.set(marks)),
  });
}

export function assists(path: string): Extension {
  const at = (offset: number) => ({ project: project.peek() as Project, path, offset });

  async function complete(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.]/u)) return null;
    const { from, to, options } = await ask("complete", at(context.pos));
    return {
      from,
      to,
      options: options.map(({ label, text, detail }, place) => ({
        label: text,
        displayLabel: label,
        detail,
        sortText: String(place).padStart(5, "0"),
      })),
      validFor: (typed: string) => WORD.exec(typed)?.[0] === typed,
    };
  }

  const hover = hoverTooltip(async (_, offset) => {
    const found = await ask("hover", at(offset));
    if (!found) return null;
    const dom = Object.assign(document.createElement("pre"), { textContent: found.text });
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  });

  const completion = autocompletion({ override: [complete], icons: false });
  return /\.rules$/i.test(path) ? [colours, completion, hover] : [];
}
