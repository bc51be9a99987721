/** Between a file's content, its bytes and Base64. */

import { strFromU8, strToU8 } from "fflate";
import type { Content } from "../compiler/protocol";

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

export const toBase64 = (bytes: Uint8Array) => btoa(strFromU8(bytes, true));

export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  return typeof content === "string"
    ? new Uint8Array(strToU8(content))
    : fromBase64(content.base64);
}

export function alike(one: Content | undefined, other: Content | undefined): boolean {
  if (typeof one === "object" && typeof other === "object") return one.base64 === other.base64;
  return one === other;
}
