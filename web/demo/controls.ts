/** The form: each control edits an attribute, and follows the element's settings. */

import type { HyperSlice } from "../src/hyperslice.js";
import { edit } from "./state.js";

const PLANES = ["xy", "yz", "xz", "xw", "yw", "zw"];
/** A sweep sends no event, so its slider looks this often. */
const SWEEP_PERIOD_MS = 100;
/** What a control reads where its setting is left out. */
const USUAL: Record<string, string> = {
  glass: "0",
  projection: "perspective",
  "section-opacity": "1",
  style: "auto",
};

export function connect(form: HTMLFormElement, view: HyperSlice): void {
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  /** The slider that is being dragged, which is ahead of the picture. */
  let held: EventTarget | null = null;
  let angles: Record<string, string> = {};

  const label = () => {
    const [least, most] = view.hyperplane?.range ?? [-1, 1];
    const decimals = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10((most - least) / 2))));
    for (const output of form.querySelectorAll("output")) {
      const { name, valueAsNumber } = output.previousElementSibling as HTMLInputElement;
      // The hyperplane may lie beyond the slider's ends.
      const at = held === field("at") ? valueAsNumber : (view.hyperplane?.at ?? valueAsNumber);
      const number = name === "at" ? at.toFixed(decimals) : valueAsNumber.toFixed(2);
      const text = PLANES.includes(name) ? `${valueAsNumber}°` : number;
      output.value = text.replace("-", "−");
    }
  };

  const follow = () => {
    const { settings, hyperplane } = view;
    if (!hyperplane) return;
    const { show, at, range } = hyperplane;
    if (!held) angles = Object.fromEntries((settings.turn ?? "").split(",").map((angle) => angle.split("=")));
    if (!held) [field("at").min, field("at").max] = [String(range[0]), String(range[1])];
    const values = {
      ...Object.fromEntries(PLANES.map((plane) => [plane, angles[plane] ?? "0"])),
      ...Object.fromEntries(Object.entries(USUAL).map(([key, usual]) => [key, settings[key] ?? usual])),
      show,
      at: String(at),
    };
    for (const [name, value] of Object.entries(values)) {
      if (field(name) !== held) field(name).value = value;
    }
    for (const name of ["sweep", "axes", "rescale"]) {
      field(name).checked = name in settings && settings[name] !== "false";
    }
    label();
  };

  const changesOf = ({ name, value, checked }: HTMLInputElement): Record<string, string | null> => {
    const show = field("show").value || "wire";
    if (PLANES.includes(name)) {
      angles[name] = value;
      return { turn: PLANES.map((plane) => `${plane}=${angles[plane] ?? 0}`).join(",") };
    }
    const withSection = { show: show === "wire" ? "wire,slice" : show };
    if (name === "at")
      return {
        at: String(+Number(value).toPrecision(15)),
        sweep: null,
        "sweep-period": null,
        ...withSection,
      };
    if (name === "sweep")
      return checked
        ? { sweep: "all", at: null, ...withSection }
        : { sweep: null, "sweep-period": null, show };
    if (name === "show" && value !== "wire" && view.hyperplane) {
      const { at, range } = view.hyperplane;
      if (at < range[0] || at > range[1]) return { show, at: String((range[0] + range[1]) / 2) };
    }
    if (name === "axes") return { axes: String(checked) };
    // Places in the old units mean nothing in the new.
    if (name === "rescale") return { rescale: String(checked), at: null, target: null, distance: null };
    if (name === "section-opacity") return { [name]: value, ...withSection };
    if (name === "glass")
      return { glass: value === "0" ? null : value, show: show === "slice" ? "wire,slice" : show };
    return { [name]: value };
  };

  form.addEventListener("input", ({ target }) => {
    const input = target as HTMLInputElement;
    edit(view, changesOf(input));
    // Left to itself, the element frames each new turn and each new section afresh.
    const reframes = PLANES.includes(input.name) || (input.name === "at" && field("show").value === "slice");
    if (input.name === "projection" || (reframes && !view.settings.distance)) view.fit();
    if (input.name === "rescale") view.reset();
    if (input.name === "sweep" && input.checked) view.playing = true;
    label();
  });
  form.addEventListener("pointerdown", ({ target }) => {
    held = target instanceof HTMLInputElement && target.type === "range" ? target : null;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      held = null;
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  view.addEventListener("change", follow);
  setInterval(() => {
    if (!field("sweep").checked || !view.hyperplane || held) return;
    field("at").value = String(view.hyperplane.at);
    label();
  }, SWEEP_PERIOD_MS);
  label();
}
