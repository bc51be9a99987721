/** Mistakes and warnings, with their quick fixes. */

import type { Fix, Problem, Project } from "../../compiler/protocol";
import { goToText } from "../../work/navigation";
import { change, project, textOf } from "../../work/project";
import { Button } from "./button";
import { Message } from "./message";

const MOST_SHOWN = 50;

/** A fix fits only the text that it was made for. */
export function applyFix({ edits }: Fix, madeFor: Project): void {
  if (project.peek() !== madeFor) return;
  const files: Record<string, string> = {};
  for (const { path, from, to, insert } of [...edits].sort((one, other) => other.from - one.from)) {
    const text = files[path] ?? textOf(path);
    if (text !== undefined) files[path] = text.slice(0, from) + insert + text.slice(to);
  }
  change(files);
}

export function Problems({ problems, of }: { problems: Problem[]; of: Project }) {
  return (
    <ul class="problems">
      {problems.slice(0, MOST_SHOWN).map((each) => (
        <li key={`${each.path} ${each.from} ${each.message}`} class={each.severity}>
          <p>
            <strong>{each.severity === "error" ? "Mistake" : "Warning"}:</strong>{" "}
            <Message words={each.message} />
          </p>
          {each.hint && (
            <p class="hint">
              <Message words={each.hint} />
            </p>
          )}
          <p class="row">
            {each.fixes.map((fix) => (
              <Button key={fix.title} class="small" onClick={() => applyFix(fix, of)}>
                <Message words={fix.title} />
              </Button>
            ))}
            {each.path in of.files && (
              <Button class="link" onClick={() => goToText(each.path, each)}>
                {each.path}, line {each.line}
              </Button>
            )}
          </p>
        </li>
      ))}
      {problems.length > MOST_SHOWN && <li>And {problems.length - MOST_SHOWN} more.</li>}
    </ul>
  );
}
