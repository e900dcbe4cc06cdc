import type { Table } from "../types.ts";
import { element } from "./dom.ts";

/** A table in a box that scrolls, also by keyboard. */
export function tableBox({ header, rows }: Table, label: string): HTMLElement {
  const heads = header.map((name) => element("th", { scope: "col" }, name));
  const lines = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  return element(
    "div",
    { class: "table-box", tabindex: "0", role: "group", "aria-label": label },
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...heads)),
      element("tbody", {}, ...lines),
    ),
  );
}
