/** A grid whose cells are set with a pointer, or with the arrow keys and the space bar. */

import type { Picture } from "../types.ts";
import { paint, squareAround } from "./board.ts";
import { byId, part } from "./dom.ts";

const SIDE = 20;
/** A larger pattern is shown as it is, since its cells are too small to hit. */
const LARGEST_SIDE = 128;
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function blank(side: number): Picture {
  return { x: 0, y: 0, width: side, height: side, cells: new Uint8Array(side * side) };
}

export class Drawing {
  readonly #canvas = byId("drawing", HTMLCanvasElement);
  readonly #onDraw: (picture: Picture) => void;
  #grid: Picture | undefined;
  #column = 0;
  #row = 0;
  /** What a drag sets cells to, which is the opposite of the cell where it began. */
  #ink = 1;

  constructor(onDraw: (picture: Picture) => void) {
    this.#onDraw = onDraw;
    this.#canvas.addEventListener("pointerdown", (event) => {
      this.#canvas.setPointerCapture(event.pointerId);
      this.#moveTo(...this.#cellAt(event));
      this.#flip();
    });
    this.#canvas.addEventListener("pointermove", (event) => {
      if (!this.#canvas.hasPointerCapture(event.pointerId)) return;
      this.#drawTo(...this.#cellAt(event));
    });
    this.#canvas.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move) this.#moveTo(this.#column + move[0], this.#row + move[1]);
      else if (event.key === " " || event.key === "Enter") this.#flip();
      else return;
      event.preventDefault();
    });
  }

  show(picture = blank(0)): void {
    const side = Math.max(SIDE, picture.width + 4, picture.height + 4);
    const view = squareAround(picture, side);
    paint(this.#canvas, picture, view);
    this.#grid = side <= LARGEST_SIDE ? blank(side) : undefined;
    for (let row = 0; this.#grid && row < picture.height; row++) {
      const cells = picture.cells.subarray(row * picture.width, (row + 1) * picture.width);
      this.#grid.cells.set(cells, (picture.y - view.y + row) * side + picture.x - view.x);
    }
    this.#moveTo(side >> 1, side >> 1);
  }

  get #index(): number {
    return this.#row * (this.#grid?.width ?? 0) + this.#column;
  }

  #cellAt({ offsetX, offsetY }: PointerEvent): [column: number, row: number] {
    const scale = (this.#grid?.width ?? 0) / this.#canvas.clientWidth;
    return [Math.floor(offsetX * scale), Math.floor(offsetY * scale)];
  }

  /** A quick hand skips cells between two events, and the line must not. */
  #drawTo(column: number, row: number): void {
    const [across, down] = [column - this.#column, row - this.#row];
    const steps = Math.max(Math.abs(across), Math.abs(down));
    for (let left = steps - 1; left >= 0; left--) {
      const share = left / steps;
      this.#moveTo(Math.round(column - share * across), Math.round(row - share * down));
      this.#mark();
    }
  }

  #moveTo(column: number, row: number): void {
    const cursor = part("cursor");
    cursor.hidden = !this.#grid;
    if (!this.#grid) return;
    const side = this.#grid.width;
    this.#column = Math.min(side - 1, Math.max(0, column));
    this.#row = Math.min(side - 1, Math.max(0, row));
    cursor.style.width = `${100 / side}%`;
    cursor.style.translate = `${100 * this.#column}% ${100 * this.#row}%`;
    const state = this.#grid.cells[this.#index] ? "alive" : "dead";
    part("cursor-place").textContent = `Column ${this.#column + 1}, row ${this.#row + 1}: ${state}`;
  }

  #flip(): void {
    this.#ink = this.#grid?.cells[this.#index] ? 0 : 1;
    this.#mark();
  }

  #mark(): void {
    if (!this.#grid || this.#grid.cells[this.#index] === this.#ink) return;
    this.#grid.cells[this.#index] = this.#ink;
    paint(this.#canvas, this.#grid, this.#grid);
    this.#moveTo(this.#column, this.#row);
    this.#onDraw(this.#grid);
  }
}
