/** The values that the library's binding in src/web/ takes and gives. */

/** Settings as the address has them. The key `cells` holds a pattern as RLE. */
export type Pairs = [key: string, value: string][];

export interface Failure {
  message: string;
  /** The setting to blame. */
  key?: string;
  isOutOfMemory: boolean;
}

export interface Setting {
  key: string;
  help: string;
  /** It is null for a switch. */
  placeholder: string | null;
}

export interface Catalogue {
  settings: Setting[];
  rules: string[];
  patterns: { name: string; description: string }[];
  version: string;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Picture extends Rectangle {
  /** One byte for each cell, row by row. */
  cells: Uint8Array;
}

export interface Pattern {
  cells: string;
  hasOwnRule: boolean;
  notes: string[];
  picture: Picture;
}

export interface Description {
  pairs: Pairs;
  values: Record<string, string>;
  toml: string;
  command: string;
  python: string;
  needsFile: boolean;
  conditions: number;
  runs: number;
  generations: number;
  notes: string[];
}

export interface Forecast {
  seconds: number;
  text: string;
}

/** Some runs of one condition, which one worker simulates. */
export interface Unit {
  condition: number;
  first: number;
  end: number;
}

export interface Progress {
  done: number;
  /** How much of the job is done, from 0 to 1. */
  share: number;
  text: string;
}

export interface Table {
  header: string[];
  rows: string[][];
}

export interface Chart extends Table {
  name: string;
  svg: string;
  caption: string;
  guide: string;
}

export interface CensusObject {
  condition: number;
  name: string;
  apgcode: string;
  count: number;
  picture: Picture;
}

export interface Summary {
  isFinished: boolean;
  lines: string[];
  notes: string[];
  comparison: string[];
  objects: CensusObject[];
  conditions: Table;
}

export interface Curve {
  generations: number[];
  populations: number[];
}

export interface Frame {
  generation: number;
  population: number;
  picture: Picture;
  isBounded: boolean;
}
