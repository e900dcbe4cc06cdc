/** Life as one would write it first, with a byte for each cell. */

const SIDE = 100;
const STEPS = 2000;
/** A dead border spares the loop any test for edges. */
const ROW = SIDE + 2;

function step(cells: Uint8Array, next: Uint8Array): number {
  const at = (index: number) => cells[index] as number;
  let population = 0;
  for (let y = 1; y <= SIDE; y++) {
    for (let i = y * ROW + 1; i <= y * ROW + SIDE; i++) {
      const above = at(i - ROW - 1) + at(i - ROW) + at(i - ROW + 1);
      const below = at(i + ROW - 1) + at(i + ROW) + at(i + ROW + 1);
      const neighbours = above + at(i - 1) + at(i + 1) + below;
      const alive = neighbours === 3 || (neighbours === 2 && at(i) === 1) ? 1 : 0;
      next[i] = alive;
      population += alive;
    }
  }
  return population;
}

/** The population of a default soup after each step. */
export function plainRun(): number[] {
  let [cells, next] = [new Uint8Array(ROW * ROW), new Uint8Array(ROW * ROW)];
  for (let y = 1; y <= SIDE; y++) {
    for (let x = 1; x <= SIDE; x++) cells[y * ROW + x] = Math.random() < 0.5 ? 1 : 0;
  }
  return Array.from({ length: STEPS }, () => {
    [cells, next] = [next, cells];
    return step(next, cells);
  });
}
