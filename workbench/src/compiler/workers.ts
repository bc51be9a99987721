/** The transport to Pyodide, in a worker for each lane. Stopping some work ends its worker. */

import workerSource from "worker:./python.worker.ts";
import { engineArchive } from "./engine";
import {
  type Lane,
  type Line,
  Refusal,
  type Reply,
  type Sending,
  type Transport,
} from "./transport";

const workers = new Map<Lane, Worker>();
const turns = new Map<Lane, Promise<unknown>>();
let archive: Promise<Blob> | undefined;

async function workerFor(lane: Lane): Promise<Worker> {
  let worker = workers.get(lane);
  if (!worker) {
    archive ??= engineArchive();
    // Only a `data:` address lets a page on `file:` start a module worker.
    const address = `data:text/javascript,${encodeURIComponent(workerSource)}`;
    worker = new Worker(address, { type: "module" });
    worker.postMessage(await archive);
    workers.set(lane, worker);
  }
  return worker;
}

async function send(message: object, { lane, signal, progress }: Sending): Promise<Reply> {
  const worker = await workerFor(lane);
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const end = (reason: unknown) => {
      worker.terminate();
      workers.delete(lane);
      reject(reason);
    };
    const stop = () => end(signal?.reason);
    signal?.addEventListener("abort", stop);
    worker.onerror = ({ message }) => end(new Refusal(`The compiler stopped: ${message}`));
    worker.onmessage = ({ data }: MessageEvent<string>) => {
      const line: Line = JSON.parse(data);
      if ("progress" in line) return progress?.(line.progress);
      signal?.removeEventListener("abort", stop);
      resolve(line);
    };
    worker.postMessage(JSON.stringify(message));
  });
}

export const toWorkers: Transport = (message, sending) => {
  const next = () => send(message, sending);
  const turn = (turns.get(sending.lane) ?? Promise.resolve()).then(next, next);
  turns.set(sending.lane, turn);
  return turn;
};
