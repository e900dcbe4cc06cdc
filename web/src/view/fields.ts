/** The kinds of control in the form. None of them judges a value, which the library does. */

import { element } from "./dom.ts";

export interface Field {
  key: string;
  box: HTMLElement;
  control: HTMLInputElement | HTMLSelectElement;
  show(value: string): void;
}

/** `delay` is how many milliseconds to wait for a further edit. */
export type OnEdit = (key: string, value: string, delay: number) => void;

export interface Wording {
  key: string;
  label: string;
  hint?: string;
}

const TYPING_DELAY_MS = 700;
const SLIDING_DELAY_MS = 120;

function boxed({ key, label, hint }: Wording, control: HTMLElement, kind: string): HTMLElement {
  control.id = `setting-${key}`;
  control.setAttribute("name", key);
  const box = element("div", { class: `field ${kind}` });
  box.append(element("label", { for: control.id }, label), control);
  if (hint) {
    box.append(element("small", { id: `hint-${key}` }, hint));
    control.setAttribute("aria-describedby", `hint-${key}`);
  }
  return box;
}

export function textField(wording: Wording, onEdit: OnEdit): Field {
  const { key } = wording;
  const control = element("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  control.addEventListener("input", () => onEdit(key, control.value.trim(), TYPING_DELAY_MS));
  return {
    key,
    control,
    box: boxed(wording, control, "text"),
    show(value) {
      control.value = value;
    },
  };
}

/** A text field with a slider over `stops`. The text may also be any other value, or a sweep. */
export function sliderField(wording: Wording, stops: number[], onEdit: OnEdit): Field {
  const field = textField(wording, onEdit);
  const slider = element("input", {
    type: "range",
    max: String(stops.length - 1),
    "aria-label": `${wording.label} slider`,
  });
  slider.addEventListener("input", () => {
    field.control.value = String(stops[slider.valueAsNumber]);
    slider.setAttribute("aria-valuetext", field.control.value);
    onEdit(field.key, field.control.value, SLIDING_DELAY_MS);
  });
  field.control.after(slider);
  const place = (value: string) => {
    const distances = stops.map((stop) => Math.abs(stop - Number.parseFloat(value)));
    slider.value = String(Math.max(0, distances.indexOf(Math.min(...distances))));
    slider.setAttribute("aria-valuetext", value);
  };
  field.control.addEventListener("input", () => place(field.control.value));
  return {
    ...field,
    show(value) {
      field.show(value);
      place(value);
    },
  };
}

export function menuField(wording: Wording, choices: [string, string][], onEdit: OnEdit): Field {
  const control = element("select", {}, ...choices.map(([value, text]) => new Option(text, value)));
  // The address can hold a value that the menu lacks, such as a list.
  const other = new Option();
  control.addEventListener("change", () => onEdit(wording.key, control.value, SLIDING_DELAY_MS));
  return {
    key: wording.key,
    control,
    box: boxed(wording, control, "menu"),
    show(value) {
      other.remove();
      if (!choices.some(([choice]) => choice === value)) {
        other.text = other.value = value;
        control.append(other);
      }
      control.value = value;
    },
  };
}

export function switchField(wording: Wording, onEdit: OnEdit): Field {
  const control = element("input", { type: "checkbox" });
  control.addEventListener("change", () => onEdit(wording.key, control.checked ? "true" : "", 0));
  return {
    key: wording.key,
    control,
    box: boxed(wording, control, "switch"),
    show(value) {
      control.checked = value === "true";
    },
  };
}
