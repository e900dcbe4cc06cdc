/** Unpacks the library and the workers' script, which the build puts into the page. */

import { failure } from "../failure.ts";

declare const WORKER_SCRIPT: string;

export interface Program {
  module: WebAssembly.Module;
  scriptUrl: string;
}

/** The smallest module with a vector instruction: one function that returns `i8x16.splat 0`. */
const VECTOR_PROBE = Uint8Array.of(
  ...[0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0],
  ...[10, 8, 1, 6, 0, 65, 0, 253, 15, 11],
);

function missingFeature(): string | undefined {
  if (typeof WebAssembly === "undefined") return "WebAssembly";
  if (!WebAssembly.validate(VECTOR_PROBE)) return "WebAssembly's vector instructions (SIMD)";
  if (typeof DecompressionStream === "undefined") return "a way to unpack the program";
  if (typeof Worker === "undefined") return "Web Workers";
  return undefined;
}

export async function loadProgram(): Promise<Program> {
  const missing = missingFeature();
  if (missing !== undefined) {
    throw failure(
      `This browser lacks ${missing}, which soupstat needs. ` +
        "Open the page in a current version of Chrome, Edge, Firefox or Safari.",
    );
  }
  const packed = atob(document.getElementById("module")?.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = packed.charCodeAt(index);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return {
    module: await WebAssembly.compile(await new Response(unpacked).arrayBuffer()),
    scriptUrl: URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" })),
  };
}
