/** How some long work stands. */

import type { Op } from "../../compiler/client";
import type { Work } from "../../compiler/work";
import { project } from "../../work/project";
import { Button } from "../parts/button";
import { Refused } from "../parts/empty";

type Props<O extends Op> = { work: Work<O>; done: number | undefined; words?: string | undefined };

export function Running<O extends Op>({ work, done, words }: Props<O>) {
  const { busy, stopped, refusal, of } = work.state.value;
  if (busy) {
    return (
      <p class="row running">
        {done ? (
          <progress aria-label="Progress" value={done} />
        ) : (
          <progress aria-label="Progress" />
        )}
        <Button onClick={work.stop}>Stop</Button>
        <span class="quiet">{words ?? "Starting…"}</span>
      </p>
    );
  }
  if (refusal) return <Refused words={refusal} />;
  if (stopped) return <p class="stale">You stopped it.</p>;
  const isOld = of && of !== project.value;
  return isOld ? <p class="stale">The rules have changed since this was worked out.</p> : null;
}
