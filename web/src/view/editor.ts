/** The dialog for a start of one's own: drawn, pasted, or from a file. */

import type { Program } from "../compute/program.ts";
import { CLOSED, Remote } from "../compute/remote.ts";
import { asFailure } from "../failure.ts";
import type { Pattern, Picture } from "../types.ts";
import { clearAlert, showAlert } from "./alert.ts";
import { byId, paragraphs, part } from "./dom.ts";
import { Drawing } from "./drawing.ts";

/** The library refuses a larger file, and need not be sent more of it to do so. */
const LARGEST_FILE = 128 * 2 ** 20;

type Start = Pick<Pattern, "cells" | "hasOwnRule">;

export class Editor {
  readonly #program: Program;
  readonly #dialog = byId("editor", HTMLDialogElement);
  readonly #text = byId("pattern-text", HTMLTextAreaElement);
  readonly #drawing = new Drawing((picture) => this.#takeDrawing(picture));
  #remote: Remote | undefined;
  /** The result of the latest edit, which is undefined if the library refused it. */
  #start: Promise<Start | undefined> = Promise.resolve(undefined);

  constructor(program: Program, onUse: (cells: string, hasOwnRule: boolean) => void) {
    this.#program = program;
    const chooser = byId("pattern-file", HTMLInputElement);
    chooser.addEventListener("change", () => {
      this.#takeFile(chooser.files?.[0]);
      chooser.value = "";
    });
    this.#text.addEventListener("input", () => this.#takeText());
    part("editor-file").addEventListener("click", () => chooser.click());
    part("editor-clear").addEventListener("click", () => this.open());
    part("editor-cancel").addEventListener("click", () => this.#dialog.close());
    part("editor-use").addEventListener("click", async () => {
      const start = await this.#start;
      if (start) {
        this.#dialog.close();
        onUse(start.cells, start.hasOwnRule);
      } else if (!this.#dialog.querySelector("[role=alert]")) {
        showAlert("Draw some cells first, or paste a pattern.", part("editor-problem"));
      }
    });
    this.#dialog.addEventListener("close", () => {
      if (this.#dialog.open) return;
      this.#remote?.close();
      this.#remote = undefined;
    });
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.open();
      this.#takeFile(file);
    });
  }

  open(cells = ""): void {
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#text.value = cells;
    this.#drawing.show();
    this.#takeText();
  }

  #takeDrawing(picture: Picture): void {
    this.#take(async (remote) => {
      const cells = await remote.call("patternOf", picture);
      this.#text.value = cells;
      return { cells, hasOwnRule: false };
    });
  }

  #takeText(): void {
    const text = this.#text.value;
    this.#take(async (remote) => {
      if (text.trim() !== "") return this.#read(remote, new TextEncoder().encode(text));
      this.#drawing.show();
      return undefined;
    });
  }

  #takeFile(file: File | undefined): void {
    if (!file) return;
    this.#take(async (remote) => {
      const bytes = new Uint8Array(await file.slice(0, LARGEST_FILE + 1).arrayBuffer());
      const start = await this.#read(remote, bytes);
      this.#text.value = start.cells;
      return start;
    });
  }

  async #read(remote: Remote, bytes: Uint8Array): Promise<Start> {
    const { cells, hasOwnRule, notes, picture } = await remote.call("readPattern", bytes);
    this.#drawing.show(picture);
    part("editor-notes").replaceChildren(...paragraphs(notes));
    return { cells, hasOwnRule };
  }

  #take(edit: (remote: Remote) => Promise<Start | undefined>): void {
    this.#remote ??= new Remote(this.#program);
    if (this.#dialog.querySelector("[role=alert]")) clearAlert();
    part("editor-notes").replaceChildren();
    const start = edit(this.#remote).catch((thrown) => {
      if (thrown !== CLOSED && start === this.#start) {
        showAlert(asFailure(thrown).message, part("editor-problem"));
      }
      return undefined;
    });
    this.#start = start;
  }
}
