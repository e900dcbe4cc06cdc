/** The files of the results, and the ways to repeat the experiment. */

import { linkTo } from "../address.ts";
import type { Job, Plan } from "../compute/job.ts";
import { button, element, part } from "./dom.ts";

const TYPES: Record<string, string> = {
  csv: "text/csv",
  html: "text/html",
  svg: "image/svg+xml",
  png: "image/png",
};

function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function recipe(id: string, title: string, text: string): HTMLElement {
  const code = element("code", { id, tabindex: "0" }, text);
  const copy = button("Copy", async () => {
    // The clipboard needs a secure page, so the text is also selected, for copying by hand.
    getSelection()?.selectAllChildren(code);
    const copied = navigator.clipboard?.writeText(text).then(() => true);
    copy.textContent = (await copied?.catch(() => false)) ? "Copied" : "Selected";
  });
  copy.setAttribute("aria-label", `Copy: ${title}`);
  copy.addEventListener("blur", () => {
    copy.textContent = "Copy";
  });
  return element("div", { class: "recipe" }, element("h3", {}, title), code, copy);
}

export class TakeAway {
  #urls: string[] = [];

  /** Each name turns into a link as soon as its file is made. */
  async show(job: Job, plan: Plan, names: string[]): Promise<void> {
    for (const url of this.#urls.splice(0)) URL.revokeObjectURL(url);
    part("take-away").hidden = false;
    part("needs-file").hidden = !plan.needsFile;
    part("recipes").replaceChildren(
      recipe("link", "A link to this experiment", linkTo(plan.pairs)),
      recipe("command", "The same in a terminal", plan.command),
      recipe("python", "The same in Python", plan.python),
    );
    const files = names.map((name) => ({
      name,
      ending: name.slice(name.lastIndexOf(".") + 1),
      link: element("a", {}, name),
    }));
    const isChart = ({ ending }: { ending: string }) => ending === "svg" || ending === "png";
    const reports = files.filter(({ ending }) => ending === "html");
    const tables = files.filter((file) => !isChart(file) && !reports.includes(file));
    const charts = files.filter(isChart);
    part("report-files").replaceChildren(...reports.map(({ link }) => link));
    part("table-files").replaceChildren(...tables.map(({ link }) => link));
    part("chart-files").replaceChildren(...charts.map(({ link }) => link));
    for (const { name, ending, link } of [...tables, ...reports, ...charts]) {
      const blob = await job.file(name, TYPES[ending] ?? "application/octet-stream");
      link.href = URL.createObjectURL(blob);
      link.download = name;
      link.append(element("small", {}, sizeText(blob.size)));
      this.#urls.push(link.href);
    }
  }
}
