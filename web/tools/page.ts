/** Writes dist/soupstat.html, from the library that build.sh has left in build/. */

import { mkdirSync, writeFileSync } from "node:fs";
import { assemble } from "./assemble.ts";

const MOST_BYTES = 4e6;

const page = Buffer.from(assemble("src/main.ts"));
const size = `${(page.length / 1e6).toFixed(2)} MB`;
if (page.length > MOST_BYTES) throw new Error(`The page has ${size}, which is too much to mail.`);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/soupstat.html", page);
console.log(`Wrote web/dist/soupstat.html (${size}).`);
