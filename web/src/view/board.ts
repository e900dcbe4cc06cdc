/** Paints cells on a canvas. The board is dark in both themes, so it never needs repainting. */

import type { Picture, Rectangle } from "../types.ts";

/** Opaque colours as a little-endian pixel has them: alpha, blue, green, red. */
const GRID = 0xff1c140d;
const DEAD = 0xff3b2d20;
const ALIVE = 0xffb4e86e;
/** Cells of at least this many pixels get a gap between them. */
const SMALLEST_TILE = 7;

/** Fills the canvas with the cells of `view`, at the width that the canvas has. */
export function paint(canvas: HTMLCanvasElement, picture: Picture, view: Rectangle): void {
  const longer = Math.max(view.width, view.height);
  const side = Math.round((canvas.parentElement?.clientWidth || 96) * devicePixelRatio);
  const scale = side >= SMALLEST_TILE * longer ? Math.ceil(side / longer) : side / longer;
  const width = Math.max(1, Math.round(view.width * scale));
  const height = Math.max(1, Math.round(view.height * scale));
  const gap = scale >= SMALLEST_TILE ? Math.ceil(scale / 16) : 0;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer).fill(gap > 0 ? GRID : DEAD);

  const tile = (column: number, row: number, colour: number) => {
    if (column < 0 || row < 0 || column >= view.width || row >= view.height) return;
    const left = Math.floor(column * scale);
    const top = Math.floor(row * scale);
    const right = Math.max(left + 1, Math.floor((column + 1) * scale) - gap);
    const bottom = Math.max(top + 1, Math.floor((row + 1) * scale) - gap);
    for (let y = top; y < bottom; y++) pixels.fill(colour, y * width + left, y * width + right);
  };
  for (let index = 0; gap > 0 && index < view.width * view.height; index++) {
    tile(index % view.width, Math.floor(index / view.width), DEAD);
  }
  const { cells } = picture;
  for (let index = cells.indexOf(1); index >= 0; index = cells.indexOf(1, index + 1)) {
    const column = picture.x - view.x + (index % picture.width);
    tile(column, picture.y - view.y + Math.floor(index / picture.width), ALIVE);
  }
  canvas.width = width;
  canvas.height = height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** The square with this side whose middle is the middle of `inner`. */
export function squareAround(inner: Rectangle, side: number): Rectangle {
  return {
    x: inner.x - Math.floor((side - inner.width) / 2),
    y: inner.y - Math.floor((side - inner.height) / 2),
    width: side,
    height: side,
  };
}
