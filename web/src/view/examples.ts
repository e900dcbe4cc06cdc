/** The ready questions, each of which is a link to an experiment. */

import { hashOf } from "../address.ts";
import type { Pairs } from "../types.ts";
import { element, part } from "./dom.ts";

const EXAMPLES: [question: string, hash: string][] = [
  ["Figure 2", ""],
  ["A thousand worlds", "runs=1000"],
  ["Does density matter?", "runs=100&size=64&density=0.05:0.95:0.05"],
  ["Life or HighLife?", "runs=200&rule=life,highlife"],
  ["How long do they live?", "runs=1000&size=20&until-settled=true"],
  ["What is left?", "runs=500&census=true"],
  ["Just five cells", "pattern=r_pentomino&generations=1201"],
];

export class Examples {
  readonly #links: HTMLAnchorElement[];

  constructor(onChoose: (hash: string) => void) {
    this.#links = EXAMPLES.map(([question, hash]) => {
      const link = element("a", { href: `#${hash}` }, question);
      // The address may be this one already, while the form holds a mistake.
      link.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        onChoose(hash);
      });
      return link;
    });
    part("examples").append(...this.#links);
  }

  mark(pairs: Pairs): void {
    for (const link of this.#links) {
      link.setAttribute("aria-current", String(link.hash.slice(1) === hashOf(pairs)));
    }
  }
}
