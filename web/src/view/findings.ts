/** The words of the results, and the pictures of a census. */

import type { CensusObject, Summary } from "../types.ts";
import { paint, squareAround } from "./board.ts";
import { element, grouped, paragraphs, part } from "./dom.ts";
import { tableBox } from "./table.ts";

const MOST_SENTENCES_SHOWN = 3;

function objectCard({ name, apgcode, count, picture }: CensusObject): HTMLElement {
  const title = name || apgcode;
  const canvas = element("canvas", { role: "img", "aria-label": `The cells of ${title}` });
  paint(canvas, picture, squareAround(picture, Math.max(5, picture.width, picture.height) + 2));
  const hash = `#pattern=${encodeURIComponent(apgcode)}&generations=101`;
  return element(
    "li",
    {},
    element("a", { href: hash }, canvas, element("b", {}, title), `${grouped(count)} found`),
  );
}

function census(objects: CensusObject[], conditionNames: string[]): HTMLElement[] {
  const conditions = [...new Set(objects.map(({ condition }) => condition))];
  return conditions.flatMap((condition) => {
    const where = conditionNames.length > 1 ? ` (${conditionNames[condition]})` : "";
    const cards = objects.filter((object) => object.condition === condition).map(objectCard);
    return [element("h3", {}, `Pick an object to watch it${where}`), element("ul", {}, ...cards)];
  });
}

/** The library indents the lines that it sets in columns, and those are kept together. */
function closing(lines: string[]): HTMLElement[] {
  const blocks: HTMLElement[] = [];
  for (const line of lines) {
    const last = blocks.at(-1);
    if (!line.startsWith(" ")) blocks.push(element("p", {}, line));
    else if (last instanceof HTMLPreElement) last.append(`\n${line}`);
    else blocks.push(element("pre", { tabindex: "0" }, line));
  }
  return blocks;
}

function comparison(sentences: string[]): HTMLElement[] {
  if (sentences.length <= MOST_SENTENCES_SHOWN) return paragraphs(sentences);
  const title = element("summary", {}, "How each condition differs from the first");
  return [element("details", {}, title, ...paragraphs(sentences))];
}

export function showFindings(summary: Summary, notes: string[], conditionNames: string[]): void {
  part("stopped").hidden = summary.isFinished;
  part("closing").replaceChildren(...closing(summary.lines));
  part("comparison").replaceChildren(...comparison(summary.comparison));
  part("notes").replaceChildren(...paragraphs([...new Set([...notes, ...summary.notes])]));
  part("objects").replaceChildren(...census(summary.objects, conditionNames));
  part("conditions").hidden = false;
  part("conditions-table").replaceChildren(tableBox(summary.conditions, "All estimates"));
}
