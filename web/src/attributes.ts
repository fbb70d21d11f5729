/** Which of an element's attributes are settings. */

/** HTML has attributes of its own with these names. Each says whether a value is one of HTML's. */
const SHARED: Record<string, RegExp> = { style: /:|^\s*$/, translate: /^(yes|no|)$/ };
/** `style` can hold CSS or the setting, and never both. */
const ALIASES: Record<string, string> = { "edge-style": "style" };

export function settingsOf(element: Element, keys: ReadonlySet<string>): Record<string, string> {
  const settings: Record<string, string> = {};
  for (const { name, value } of element.attributes) {
    const key = Object.hasOwn(ALIASES, name) ? (ALIASES[name] ?? name) : name;
    if (keys.has(key) && !SHARED[name]?.test(value)) settings[key] = value;
  }
  return settings;
}
