/** The form, which holds the settings that the user has given. */

import type { Catalogue, Failure, Pairs } from "../types.ts";
import { showAlert } from "./alert.ts";
import { button, byId, element, part } from "./dom.ts";
import {
  type Field,
  menuField,
  type OnEdit,
  sliderField,
  switchField,
  textField,
} from "./fields.ts";

const RUNS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 1e6];
const GENERATIONS = [11, 21, 51, 101, 201, 501, 1001, 2001, 5001, 10001, 20001, 50001, 100001];
const SIZES = [5, 10, 16, 20, 32, 50, 64, 100, 128, 200, 256, 500, 1000];
const DENSITIES = Array.from({ length: 101 }, (_, percent) => percent / 100);
const EDGES: [string, string][] = [
  ["dead", "dead outside"],
  ["torus", "joined (a torus)"],
  ["plane", "none (endless)"],
];
/** These were chosen for the old start, so a new one begins with its own defaults. */
const KEYS_OF_A_START = "pattern cells at density soup symmetry size boundary runs".split(" ");
/** This setting can only name a file, which a page cannot read. */
const KEY_OF_A_FILE = "worlds";
const OWN_CELLS = "your own cells";

export interface FormEvents {
  /** `key` is the setting that was edited last. */
  onChange(pairs: Pairs, key: string): void;
  onOwnCells(): void;
}

export class Form {
  readonly #events: FormEvents;
  readonly #main: Field[];
  readonly #more: Field[];
  #given = new Map<string, string>();
  #timer: number | undefined;
  #lastKey = "";
  /** The field being typed in, whose text must not change under the user's hands. */
  #typedIn: EventTarget | null = null;

  constructor(catalogue: Catalogue, events: FormEvents) {
    this.#events = events;
    const edit: OnEdit = (key, value, delay) => this.#edit(key, value, delay);
    this.#main = [
      sliderField({ key: "runs", label: "Runs", hint: "How many worlds to follow" }, RUNS, edit),
      sliderField({ key: "generations", label: "Generations" }, GENERATIONS, edit),
      sliderField({ key: "size", label: "Size" }, SIZES, edit),
      sliderField(
        { key: "density", label: "Density", hint: "The chance to start alive. Or a list: 0.1,0.5" },
        DENSITIES,
        edit,
      ),
      this.#ruleField(catalogue.rules, edit),
      menuField({ key: "boundary", label: "Edges" }, EDGES, edit),
      this.#seedField(edit),
      this.#startField(catalogue.patterns),
      switchField({ key: "until-settled", label: "Measure lifespans" }, edit),
      switchField({ key: "census", label: "Count the objects left" }, edit),
    ];
    this.#more = catalogue.settings
      .filter(({ key }) => key !== KEY_OF_A_FILE && !this.#main.some((field) => field.key === key))
      .map(({ key, help, placeholder }) =>
        (placeholder === null ? switchField : textField)({ key, label: key, hint: help }, edit),
      );
    part("main-fields").append(...this.#main.map((field) => field.box));
    part("more-fields").append(...this.#more.map((field) => field.box));

    const form = part("settings");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    form.addEventListener("input", ({ target }) => {
      this.#typedIn = target instanceof HTMLInputElement && target.type === "text" ? target : null;
    });
  }

  get cells(): string | undefined {
    return this.#given.get("cells");
  }

  /** Takes the settings of an address or a job. `values` has the defaults too, if they are known. */
  show(pairs: Pairs, values?: Record<string, string>): void {
    if (!values) {
      this.#cancel();
      this.#typedIn = null;
    } else if (this.#timer !== undefined) {
      return;
    }
    // A key without a field could never be corrected here, so the next edit drops it.
    this.#given = new Map(pairs.filter(([key]) => key === "cells" || this.#field(key)));
    for (const field of [...this.#main, ...this.#more]) {
      if (field.control === this.#typedIn && field.control === document.activeElement) continue;
      const isMain = this.#main.includes(field);
      // A switch can be turned on by several words, which only the library knows.
      const resolved = field.control.type === "checkbox" ? values?.[field.key] : undefined;
      const value = resolved ?? this.#given.get(field.key) ?? (isMain ? values?.[field.key] : "");
      if (value !== undefined || values) field.show(value ?? "");
    }
    if (this.cells !== undefined) this.#field("pattern")?.show(OWN_CELLS);
    const hasSoup = this.cells === undefined && !this.#given.has("pattern");
    this.#field("density")?.box.toggleAttribute("hidden", !hasSoup && !this.#given.has("density"));
    if (this.#more.some(({ key }) => this.#given.has(key))) {
      byId("more", HTMLDetailsElement).open = true;
    }
  }

  /** Starts from a pattern's name or cells. An empty value is a random soup. */
  startFrom(key: "pattern" | "cells", value: string, hasOwnRule = false): void {
    for (const old of KEYS_OF_A_START) this.#given.delete(old);
    if (hasOwnRule) this.#given.delete("rule");
    this.#edit(key, value, 0);
  }

  blame({ key, message, isOutOfMemory }: Failure): void {
    // No single setting is to blame for the size of a job.
    const field = isOutOfMemory ? undefined : this.#field(key === "cells" ? "pattern" : key);
    if (field) field.box.hidden = false;
    showAlert(message, field?.box, field?.control);
  }

  #field(key: string | undefined): Field | undefined {
    return [...this.#main, ...this.#more].find((field) => field.key === key);
  }

  #edit(key: string, value: string, delay: number): void {
    if (value === "") this.#given.delete(key);
    else this.#given.set(key, value);
    this.#lastKey = key;
    this.#cancel();
    if (delay === 0) this.#submit();
    else this.#timer = window.setTimeout(() => this.#submit(), delay);
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #submit(): void {
    this.#cancel();
    this.#events.onChange([...this.#given], this.#lastKey);
  }

  #ruleField(names: string[], edit: OnEdit): Field {
    const hint = "B3/S23: born with 3 neighbours, survives with 2 or 3";
    const field = textField({ key: "rule", label: "Rule", hint }, edit);
    const options = names.map((name) => new Option(name));
    const menu = element("select", { "aria-label": "Named rules" }, new Option("Names", ""));
    menu.append(...options);
    menu.addEventListener("change", () => {
      field.show(menu.value);
      edit("rule", menu.value, 0);
    });
    field.control.after(menu);
    field.box.classList.add("paired");
    return {
      ...field,
      show(value) {
        field.show(value);
        menu.value = names.find((name) => name.toLowerCase() === value.toLowerCase()) ?? "";
      },
    };
  }

  #seedField(edit: OnEdit): Field {
    const hint = "The same seed gives the same worlds";
    const field = textField({ key: "seed", label: "Seed", hint }, edit);
    field.control.after(button("New seed", () => edit("seed", "random", 0)));
    field.box.classList.add("paired");
    return field;
  }

  #startField(patterns: Catalogue["patterns"]): Field {
    const choices: [string, string][] = [
      ["", "a soup"],
      ...patterns.map(({ name, description }): [string, string] => [
        name,
        `${name}: ${description}`,
      ]),
    ];
    const field = menuField({ key: "pattern", label: "Start from" }, choices, (_, name) => {
      if (name !== OWN_CELLS) this.startFrom("pattern", name);
    });
    field.box.append(button("Draw or paste cells…", this.#events.onOwnCells));
    return field;
  }
}
