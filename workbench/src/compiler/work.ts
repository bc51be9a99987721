/** Long work, which reports its progress, can be stopped, and goes on while another view is open. */

import { type Signal, signal } from "@preact/signals";
import { projectId } from "../work/project";
import { type Ask, ask, type Op, type Report, type Result } from "./client";
import type { Project } from "./protocol";
import { wordsFor } from "./transport";

type State<O extends Op> = {
  busy: boolean;
  of?: Project;
  report?: Report<O>;
  value?: Result<O>;
  refusal?: string;
  stopped?: boolean;
};
export type Work<O extends Op> = {
  state: Signal<State<O>>;
  start(given: Ask<O> & { project: Project }): Promise<void>;
  stop(): void;
};

/** There is one lane for it all, so new work stops the old. */
let stopRunning = () => {};

export function longWork<O extends Op>(op: O): Work<O> {
  const state = signal<State<O>>({ busy: false });
  let running: AbortController | undefined;

  function stop() {
    running?.abort();
    if (state.peek().busy) state.value = { ...state.peek(), busy: false, stopped: true };
  }

  async function start(given: Ask<O> & { project: Project }) {
    stopRunning();
    stopRunning = stop;
    running = new AbortController();
    const [{ signal }, of] = [running, given.project];
    const progress = (report: Report<O>) => {
      if (!signal.aborted) state.value = { busy: true, of, report };
    };
    state.value = { busy: true, of };
    try {
      state.value = { busy: false, of, value: await ask(op, given, { signal, progress }) };
    } catch (error) {
      if (!signal.aborted) state.value = { busy: false, refusal: wordsFor(error) };
    }
  }

  projectId.subscribe(() => {
    stop();
    state.value = { busy: false };
  });
  return { state, start, stop };
}
