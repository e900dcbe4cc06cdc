/** One worker, whose functions the page calls. Every call ends, even if the worker dies. */

import { failure } from "../failure.ts";
import type { Failure } from "../types.ts";
import type { Api } from "../worker/api.ts";
import { buffersIn, type Reply, type Request } from "../worker/messages.ts";
import type { Program } from "./program.ts";

/** What the calls of a closed worker are rejected with. It is nothing to tell the user. */
export const CLOSED = failure("The worker was closed.");

const DIED = failure(
  "A worker stopped unexpectedly, perhaps for lack of memory. Run the job again, or try a smaller one.",
);

/** A worker that owes an answer and says nothing for so long counts as dead. */
const PATIENCE_SECONDS = 300;

interface Call {
  resolve(value: unknown): void;
  reject(reason: Failure): void;
}

export class Remote {
  onShare: (share: number) => void = () => {};
  readonly #worker: Worker;
  readonly #lock = `soupstat-${Math.random()}`;
  readonly #calls: Call[] = [];
  readonly #watchdog: number;
  #silentSeconds = 0;
  #end: Failure | undefined;

  constructor(program: Program) {
    this.#worker = new Worker(program.scriptUrl);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = this.#worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      this.close(DIED);
    };
    // Counting ticks, and not the clock's time, forgives a laptop that was asleep.
    this.#watchdog = window.setInterval(() => {
      this.#silentSeconds = this.#calls.length > 0 ? this.#silentSeconds + 1 : 0;
      if (this.#silentSeconds > PATIENCE_SECONDS) this.close(DIED);
    }, 1000);
    this.#send({ kind: "start", module: program.module, lock: this.#lock });
  }

  call<Name extends keyof Api>(
    name: Name,
    ...parameters: Parameters<Api[Name]>
  ): Promise<ReturnType<Api[Name]>> {
    if (this.#end) return Promise.reject(this.#end);
    return new Promise((resolve, reject) => {
      this.#calls.push({ resolve, reject });
      this.#send({ kind: "call", name, parameters }, buffersIn(parameters));
    });
  }

  /** Ends the worker at once, which also gives its memory back. */
  close(reason = CLOSED): void {
    this.#end ??= reason;
    this.#worker.terminate();
    clearInterval(this.#watchdog);
    for (const call of this.#calls.splice(0)) call.reject(reason);
  }

  #send(request: Request, transfer: ArrayBuffer[] = []): void {
    this.#worker.postMessage(request, transfer);
  }

  #receive(reply: Reply): void {
    this.#silentSeconds = 0;
    switch (reply.kind) {
      case "locked":
        navigator.locks?.request(this.#lock, () => this.close(DIED)).catch(() => {});
        break;
      case "share":
        this.onShare(reply.share);
        break;
      case "value":
        this.#calls.shift()?.resolve(reply.value);
        break;
      case "failure":
        this.#calls.shift()?.reject(reply.failure);
    }
  }
}

/** Calls `work` with a worker of its own, so that a crash harms nothing else. */
export async function withRemote<T>(
  program: Program,
  work: (remote: Remote) => Promise<T>,
): Promise<T> {
  const remote = new Remote(program);
  try {
    return await work(remote);
  } finally {
    remote.close();
  }
}
