/** A file's content, which is a text or bytes. */

import { strToU8 } from "fflate";
import type { Content } from "../compiler/protocol";

export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  return typeof content === "string"
    ? new Uint8Array(strToU8(content))
    : Uint8Array.fromBase64(content.base64);
}

export function alike(one: Content | undefined, other: Content | undefined): boolean {
  if (typeof one === "object" && typeof other === "object") return one.base64 === other.base64;
  return one === other;
}
