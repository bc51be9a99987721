/** How a message reaches `handle`, whichever Python it runs in. */

/** Each lane has a Python of its own, so slow work never holds up the answers to typing. */
export type Lane = "typing" | "book" | "long";

export type Sending = {
  lane: Lane;
  signal?: AbortSignal | undefined;
  progress?: ((report: unknown) => void) | undefined;
};

export type Reply = { result: unknown } | { refusal: string };
export type Line = Reply | { progress: unknown };
export type Transport = (message: object, sending: Sending) => Promise<Reply>;

/** Something that can't be done, in words for the user. */
export class Refusal extends Error {}

export function resultOf(reply: Reply): unknown {
  if ("refusal" in reply) throw new Refusal(reply.refusal);
  return reply.result;
}

export function wordsFor(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
