/** CodeMirror on one of the project's files, kept in step with it both ways. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { checked } from "../../work/checking";
import { change, goingTo, projectId, textOf } from "../../work/project";
import { assists, showFindings } from "./assists";

/** The cursor and the undo history of each file that has been open. */
const left = new Map<string, unknown>();
projectId.subscribe(() => left.clear());

/** The one stretch that differs, so that the cursor and the colours stay where they are. */
function difference(old: string, text: string) {
  const most = Math.min(old.length, text.length);
  let from = 0;
  while (from < most && old[from] === text[from]) from++;
  let tail = 0;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/**
 * Several lines may come as one input, as from a phone's clipboard key. Left to read them back from
 * the page, CodeMirror can lose a line end at the edge of what it has drawn.
 */
const severalLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    editor.dispatch(editor.state.replaceSelection(data), { scrollIntoView: true });
    return true;
  },
});

/** Gives the function that takes it away again. */
export function mountEditor(parent: HTMLElement, path: string): () => void {
  const extensions = [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    history(),
    closeBrackets(),
    search({ top: true }),
    EditorView.lineWrapping,
    EditorState.languageData.of(() => [
      { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
    ]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    keymap.of([...searchKeymap, ...lintKeymap]),
    assists(path),
    severalLines,
    EditorView.updateListener.of(({ docChanged, state }) => {
      const text = docChanged ? state.doc.toString() : undefined;
      if (text !== undefined && text !== untracked(() => textOf(path))) change({ [path]: text });
    }),
  ];
  const fields = { history: historyField };
  const state = left.has(path)
    ? EditorState.fromJSON(left.get(path), { extensions }, fields)
    : EditorState.create({ doc: textOf(path) ?? "", extensions });
  const editor = new EditorView({ state, parent });

  const stops = [
    effect(() => {
      const [old, text] = [editor.state.doc.toString(), textOf(path)];
      if (text !== undefined && text !== old) editor.dispatch({ changes: difference(old, text) });
    }),
    effect(() => {
      const found = checked.value;
      if (found?.path === path && found.of.files[path] === editor.state.doc.toString()) {
        showFindings(editor, found);
      }
    }),
    effect(() => {
      if (!goingTo.value) return;
      const anchor = Math.min(goingTo.value.from, editor.state.doc.length);
      goingTo.value = undefined;
      const effects = EditorView.scrollIntoView(anchor, { y: "center" });
      editor.dispatch({ selection: { anchor }, effects });
      editor.focus();
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    left.set(path, editor.state.toJSON(fields));
    editor.destroy();
  };
}
