/** Makes and finds elements. Text only ever goes in as text, never as markup. */

type Tags = HTMLElementTagNameMap;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function byId<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} called ${id}.`);
  return found;
}

export function part(id: string): HTMLElement {
  return byId(id, HTMLElement);
}

export function button(label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", onClick);
  return made;
}

export function paragraphs(lines: string[]): HTMLElement[] {
  return lines.map((line) => element("p", {}, line));
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
