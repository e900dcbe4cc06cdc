import type { Failure } from "./types.ts";

export function failure(message: string): Failure {
  return { message, isOutOfMemory: false };
}

/** The library's own failures pass unchanged. Anything else is a crash, such as a panic. */
export function asFailure(thrown: unknown): Failure {
  if (typeof thrown === "object" && thrown !== null && "isOutOfMemory" in thrown) {
    return thrown as Failure;
  }
  return failure(
    `The computation broke off, perhaps for lack of memory. Try a smaller job. (${String(thrown)})`,
  );
}
