/** The story so far, and the rules' steps behind it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fight } from "../../compiler/answers";
import { ask } from "../../compiler/client";
import { complain } from "../../work/notices";
import { Button } from "../parts/button";
import { Dialog } from "../parts/dialog";
import { newsFrom } from "./moves";

const TOLD = "> ";

export function Story({ fight }: { fight: Fight }) {
  const story = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => story.current?.scrollTo(0, story.current.scrollHeight), [fight]);
  const style = (at: number) =>
    fight.rounds.includes(at + 1) ? "round" : at >= newsFrom.value ? "news" : undefined;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
    <div class="story" role="log" aria-label="The story" tabIndex={0} ref={story}>
      {fight.log.map((line, at) => (
        <p key={at} class={style(at)}>
          {line}
        </p>
      ))}
    </div>
  );
}

export function Why({ fight }: { fight: Fight }) {
  const [shown, setShown] = useState<{ back: number; lines: string[] } | undefined>(undefined);

  function show(back: number) {
    ask("move", { saved: fight.saved, do: "look", back })
      .then(({ why }) => setShown({ back, lines: why }))
      .catch(complain);
  }

  return (
    <>
      <Button onClick={() => setShown({ back: 1, lines: fight.why })}>Why?</Button>
      {shown && (
        <Dialog title="Why that happened" onClose={() => setShown(undefined)}>
          <div class="steps">
            {!shown.lines.length && <p class="quiet">Nothing happened before this.</p>}
            {shown.lines.map((line, at) => (
              <p key={at} class={line.startsWith(TOLD) ? "told" : undefined}>
                {line.startsWith(TOLD) ? line.slice(TOLD.length) : line}
              </p>
            ))}
          </div>
          <p class="row">
            <Button disabled={!shown.lines.length} onClick={() => show(shown.back + 1)}>
              The turn before
            </Button>
            <Button disabled={shown.back === 1} onClick={() => show(shown.back - 1)}>
              The turn after
            </Button>
          </p>
        </Dialog>
      )}
    </>
  );
}
