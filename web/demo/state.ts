/** The state of the demo is the element's attributes, and the URL's query has the same names. */

import type { HyperSlice } from "../src/hyperslice.js";
import type { State } from "./gallery.js";

/** A link may come from anyone, so it sets no event handler and nothing else of HTML's own. */
function maySet(key: string): boolean {
  const isHtml = key in HTMLElement.prototype || /^(on[a-z]+|class|tabindex)$/.test(key);
  return /^[a-z][a-z\d-]*$/.test(key) && (!isHtml || ["style", "title", "translate"].includes(key));
}

/** Sets some attributes, or with `null` removes them. */
export function edit(view: HyperSlice, changes: Record<string, string | null>): void {
  for (const [key, value] of Object.entries(changes).filter(([key]) => maySet(key))) {
    const name = key === "style" ? "edge-style" : key;
    if (value === null) view.removeAttribute(name);
    else view.setAttribute(name, value);
  }
}

export function replace(view: HyperSlice, state: State): void {
  for (const name of view.getAttributeNames()) {
    if (name !== "id") view.removeAttribute(name);
  }
  edit(view, state);
}

export function queryOf(state: State): string {
  // These need no escape in a query, and settings are full of them.
  const encoded = (text: string) => encodeURIComponent(text).replace(/%2C|%3A|%3D|%2F/g, decodeURIComponent);
  return `?${Object.entries(state)
    .map(([key, value]) => `${key}=${encoded(value)}`)
    .join("&")}`;
}
