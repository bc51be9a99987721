/** The transport to the local server, which streams a line of JSON for each report. */

import { type Line, Refusal, type Transport } from "./transport";

const token = new URLSearchParams(location.search).get("token") ?? "";
const GONE =
  "The workbench's server is not answering. Run `rulewright workbench` again, and open the address that it prints.";

export async function post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: signal ?? null,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new Refusal(GONE);
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export const toServer: Transport = async (message, { lane, signal, progress }) => {
  const response = await post(`/handle/${lane}`, message, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (pending + part.value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines.filter(Boolean).map((text): Line => JSON.parse(text))) {
      if (!("progress" in line)) return line;
      progress?.(line.progress);
    }
  }
  throw new Refusal(GONE);
};
