/** Asks the compiler. */

import { boot } from "../boot";
import type { Protocol } from "./protocol";
import { toServer } from "./server";
import { type Lane, resultOf } from "./transport";
import { toWorkers } from "./workers";

export type Op = keyof Protocol;
export type Ask<O extends Op> = Protocol[O]["ask"];
export type Result<O extends Op> = Protocol[O]["result"];
export type Report<O extends Op> = Protocol[O] extends { progress: infer P } ? P : never;

const LANES: Partial<Record<Op, Lane>> = {
  review: "book",
  sheet: "book",
  download: "book",
  pickers: "book",
  odds: "long",
  balance: "long",
  playtest: "long",
};
const transport = boot.home === "server" ? toServer : toWorkers;

export async function ask<O extends Op>(
  op: O,
  given: Ask<O>,
  watch: { signal?: AbortSignal; progress?: (report: Report<O>) => void } = {},
): Promise<Result<O>> {
  const reply = await transport(
    { op, ...given },
    {
      lane: LANES[op] ?? "typing",
      signal: watch.signal,
      progress: (report) => watch.progress?.(report as Report<O>),
    },
  );
  return resultOf(reply) as Result<O>;
}
