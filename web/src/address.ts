/** Reads and writes the part of the address after `#`. */

import type { Pairs } from "./types.ts";

/** A lone `%`, as in a typed `37.5%`, is kept, and the library judges the value. */
function decode(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** Lists, ranges and rules stay readable. Mail programs cut a final `!` off a link. */
function encode(text: string): string {
  return encodeURIComponent(text.toWellFormed())
    .replace(/%(2C|3A|2F|24)/g, decodeURIComponent)
    .replaceAll("!", "%21");
}

export function pairsOf(hash: string): Pairs {
  const parts = hash.replace(/^#/, "").split("&");
  return parts
    .filter((part) => part !== "")
    .map((part) => {
      const [key = "", ...rest] = part.split("=");
      // A bare key turns a switch on, as a bare flag does.
      return [decode(key), rest.length === 0 ? "true" : decode(rest.join("="))];
    });
}

export function hashOf(pairs: Pairs): string {
  return pairs.map(([key, value]) => `${encode(key)}=${encode(value)}`).join("&");
}

export function linkTo(pairs: Pairs): string {
  const link = new URL(location.href);
  link.hash = hashOf(pairs);
  return link.href;
}

export function record(pairs: Pairs, how: "push" | "replace"): void {
  if (hashOf(pairs) === hashOf(pairsOf(location.hash))) return;
  try {
    history[`${how}State`](null, "", linkTo(pairs));
  } catch {
    // Browsers refuse very long addresses, and the experiment can run without one.
  }
}
