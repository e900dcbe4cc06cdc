/** Shows the library's charts, one at a time, each with its numbers. */

import type { Chart } from "../types.ts";
import { button, byId, part } from "./dom.ts";
import { tableBox } from "./table.ts";

/** A tab's title. Any other chart goes by its own name. */
const TITLES: Record<string, string> = {
  population: "Population",
  settling: "Lifespans",
  sweep: "Sweep",
  census: "Census",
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
        button(TITLES[name] ?? name.replaceAll("_", " "), () => {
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
    // An SVG in an img can neither run a script nor load anything.
    const old = this.#image.src;
    this.#image.src = URL.createObjectURL(new Blob([chart.svg], { type: "image/svg+xml" }));
    URL.revokeObjectURL(old);
    this.#image.alt = `${TITLES[chart.name] ?? chart.name} chart. ${chart.caption}`;
    part("chart-guide").textContent = chart.guide;
    this.#fillNumbers();
  }

  #fillNumbers(): void {
    const chart = this.#numbers.open ? this.#shown : undefined;
    part("chart-table").replaceChildren(chart ? tableBox(chart, "The chart's numbers") : "");
  }
}
