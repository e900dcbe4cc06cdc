/** Shows the library's charts, one at a time, each with its numbers. */

import type { Chart } from "../types.ts";
import { button, byId, part } from "./dom.ts";
import { tableBox } from "./table.ts";

/** A tab's title, and how to read the chart. Any other chart goes by its own name and caption. */
const GUIDES: Record<string, [title: string, guide: string]> = {
  population: [
    "Population",
    "A thick line is the mean of the runs, and any thin line is one world. A ribbon shows how well " +
      "the mean is known: the mean of all possible worlds probably lies inside it. More runs make " +
      "it narrower.",
  ],
  settling: [
    "Lifespans",
    "A world has settled once it stands still or only repeats itself. The curve tells how many " +
      "worlds have not got there yet.",
  ],
  sweep: [
    "Sweep",
    "Each point is the result of all runs with one value of the setting. Its interval shows how " +
      "well that result is known.",
  ],
  census: [
    "Census",
    "Most worlds end as a scatter of small objects. A bar tells how many of one kind a world has on average.",
  ],
};

/** Below this width a chart is drawn as for paper, whose text does not shrink with the picture. */
const NARROWEST_SCREEN_CHART = 720;
/** This makes the 8 points of a chart on paper about 12 pixels high. */
const PIXELS_PER_INCH = 112;

export class Charts {
  readonly #image = byId("chart", HTMLImageElement);
  readonly #numbers = byId("chart-numbers", HTMLDetailsElement);
  #charts: Chart[] = [];
  #chosen: string | undefined;
  #shown: Chart | undefined;

  constructor() {
    this.#numbers.addEventListener("toggle", () => this.#fillNumbers());
  }

  /** The size to draw at, so that a chart's text is as readable on a phone as on a projector. */
  size(): string {
    const { width, height } = part("chart-frame").getBoundingClientRect();
    if (width >= NARROWEST_SCREEN_CHART) return `1600x${Math.round((1600 * height) / width)}`;
    const inches = (pixels: number) => Math.max(2.6, pixels / PIXELS_PER_INCH).toFixed(1);
    return `${inches(width)}x${inches(height)}in`;
  }

  show(charts: Chart[]): void {
    const names = (list: Chart[]) => list.map(({ name }) => name).join();
    if (names(charts) !== names(this.#charts)) this.#chosen = undefined;
    this.#charts = charts;
    part("chart-tabs").replaceChildren(
      ...charts.map(({ name }) =>
        button(GUIDES[name]?.[0] ?? name.replaceAll("_", " "), () => {
          this.#chosen = name;
          this.restore();
        }),
      ),
    );
    this.restore();
  }

  preview(chart: Chart): void {
    document.body.classList.add("previewing");
    this.#draw(chart);
  }

  /** Shows the last results again, in place of any preview. */
  restore(): void {
    document.body.classList.remove("previewing");
    const index = Math.max(
      0,
      this.#charts.findIndex(({ name }) => name === this.#chosen),
    );
    for (const [place, tab] of [...part("chart-tabs").children].entries()) {
      tab.setAttribute("aria-pressed", String(place === index));
    }
    this.#draw(this.#charts[index]);
  }

  #draw(chart: Chart | undefined): void {
    if (chart === this.#shown) return;
    this.#shown = chart;
    this.#image.hidden = this.#numbers.hidden = !chart;
    if (!chart) return;
    const [title, guide] = GUIDES[chart.name] ?? [chart.name, ""];
    // An SVG in an img can neither run a script nor load anything.
    const old = this.#image.src;
    this.#image.src = URL.createObjectURL(new Blob([chart.svg], { type: "image/svg+xml" }));
    URL.revokeObjectURL(old);
    this.#image.alt = `${title} chart. ${chart.caption}`;
    part("chart-guide").textContent = guide;
    this.#fillNumbers();
  }

  #fillNumbers(): void {
    const chart = this.#numbers.open ? this.#shown : undefined;
    part("chart-table").replaceChildren(chart ? tableBox(chart, "The chart's numbers") : "");
  }
}
