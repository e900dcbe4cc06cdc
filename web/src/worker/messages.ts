/** The messages between the page and a worker, which answers calls in the order they were sent. */

import type { Failure } from "../types.ts";

export type Request =
  | { kind: "start"; module: WebAssembly.Module; lock: string }
  | { kind: "call"; name: string; parameters: unknown[] };

export type Reply =
  | { kind: "locked" }
  | { kind: "share"; share: number }
  | { kind: "value"; value: unknown }
  | { kind: "failure"; failure: Failure };

/** The large buffers among these values, which are moved to the other thread instead of copied. */
export function buffersIn(values: unknown[]): ArrayBuffer[] {
  return values
    .filter((value) => value instanceof Uint8Array)
    .map((bytes) => bytes.buffer as ArrayBuffer);
}
