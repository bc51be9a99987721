/** The compiler's answers, as a view needs them. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Ask, ask, type Op, type Result } from "./client";
import { wordsFor } from "./transport";

/** Runs one job at a time. Of those that come meanwhile, only the latest is kept. */
export function latestOnly(): (job: () => Promise<void>) => void {
  let waiting: (() => Promise<void>) | undefined;
  let busy = false;
  return async (job) => {
    waiting = job;
    if (busy) return;
    busy = true;
    while (waiting) {
      const next = waiting;
      waiting = undefined;
      await next();
    }
    busy = false;
  };
}

type Answer<T> = { value?: T; refusal?: string | undefined; to?: object };

/** Asks again whenever a part of the question changes. The last good answer is kept. */
export function useAnswer<O extends Op>(op: O, given: Ask<O> | undefined, delay = 0) {
  const [answer, setAnswer] = useState<Answer<Result<O>>>({});
  const run = useMemo(latestOnly, []);
  const parts = given ? [op, ...Object.values(given)] : [];
  const asked = useRef<{ parts: unknown[] }>({ parts: [] });
  const before = asked.current.parts;
  if (parts.length !== before.length || parts.some((part, at) => part !== before[at])) {
    asked.current = { parts };
  }
  const question = asked.current;
  useEffect(() => {
    if (!given) return;
    const job = async () => {
      const found = await ask(op, given).then(
        (value) => ({ value, refusal: undefined }),
        (error) => ({ refusal: wordsFor(error) }),
      );
      setAnswer((last) => ({ ...last, ...found, to: question }));
    };
    const timer = setTimeout(() => run(job), answer.value ? delay : 0);
    return () => clearTimeout(timer);
  }, [question]);
  return { ...answer, busy: answer.to !== question };
}
