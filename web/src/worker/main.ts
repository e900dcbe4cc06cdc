/** The script of every worker. */

import init from "../../build/soupstat.js";
import { asFailure } from "../failure.ts";
import { type Api, makeApi } from "./api.ts";
import { buffersIn, type Reply, type Request } from "./messages.ts";

const api = makeApi((share) => reply({ kind: "share", share }));
let started: Promise<unknown>;

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  postMessage(message, { transfer });
}

/** No event tells of a worker that the browser ends, but the page sees this lock come free. */
function holdForLife(lock: string): Promise<void> {
  return new Promise<void>((held, refused) => {
    navigator.locks.request(lock, () => new Promise(() => held())).catch(refused);
  }).then(
    () => reply({ kind: "locked" }),
    () => {
      // Without locks, the page notices the worker's silence instead.
    },
  );
}

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if (data.kind === "start") {
    started = Promise.all([init({ module_or_path: data.module }), holdForLife(data.lock)]);
    return;
  }
  try {
    await started;
    const value: unknown = Reflect.apply(api[data.name as keyof Api], api, data.parameters);
    reply({ kind: "value", value }, buffersIn(Object.values(value ?? {})));
  } catch (thrown) {
    reply({ kind: "failure", failure: asFailure(thrown) });
  }
});
