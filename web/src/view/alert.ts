/** The page's one error message, which stands beside whatever caused it. */

import { element, part } from "./dom.ts";

const alert = element("p", { id: "alert", class: "alert", role: "alert" });
let blamed: HTMLElement | undefined;

export function showAlert(message: string, place = part("problem"), control?: HTMLElement): void {
  clearAlert();
  alert.textContent = message;
  place.append(alert);
  blamed = control;
  blamed?.setAttribute("aria-invalid", "true");
  blamed?.setAttribute("aria-errormessage", alert.id);
  place.closest("details")?.setAttribute("open", "");
  alert.scrollIntoView({ block: "nearest" });
}

export function clearAlert(): void {
  alert.remove();
  blamed?.removeAttribute("aria-invalid");
  blamed?.removeAttribute("aria-errormessage");
}
