/** The demo page. All that it knows of the element is in the manual. */

import type { Format, HyperSlice, Probe } from "../src/hyperslice.js";
import { connect } from "./controls.js";
import { type Exhibit, GALLERY, type State } from "./gallery.js";
import { edit, queryOf, replace } from "./state.js";

/** Between the pointer and its reading. */
const GAP_PX = 16;
/** Browsers limit how often the URL may change. */
const URL_PERIOD_MS = 250;

await customElements.whenDefined("hyper-slice");

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, textContent = "") =>
  Object.assign(document.createElement(tag), { textContent });
const view = byId("view") as HyperSlice;
const links = new Map<Exhibit, HTMLAnchorElement>();
let urlTimer = 0;
/** About files that were given and not opened. */
let unused: string[] = [];

function show({ paused, ...state }: State, files: File[] = []): void {
  const exhibit = GALLERY.find((exhibit) => exhibit.state.src === state.src);
  byId("title").textContent = exhibit?.title ?? state.src ?? "";
  byId("about").textContent = exhibit?.about ?? "";
  for (const [own, link] of links) link.ariaCurrent = String(own === exhibit);
  unused = [];
  replace(view, state);
  view.files = files;
  view.playing = paused === undefined ? null : false;
}

function remember(): void {
  const { time, ...settings } = view.settings;
  const isPaused = !view.playing && time !== undefined;
  const state = { src: view.src, ...settings, ...(isPaused && { time, paused: "true" }) };
  // No link can open a file of this computer.
  history.replaceState(null, "", view.files.length > 0 ? location.pathname : queryOf(state));
}

function note(notes: string[]): void {
  byId("notes").replaceChildren(...[...unused, ...notes].map((text) => make("li", text)));
}

/** Of several files, a scene is the one to open. Tables with telling names go with a table of vertices. */
function open(files: File[]): void {
  const role = ({ name }: File) => /(edges|tets|pentatopes|values)[^/]*\.(csv|tsv|txt|npy)$/i.exec(name)?.[1];
  const scene = files.find(({ name }) => /\.toml$/i.test(name));
  const main = scene ?? files.find((file) => !role(file)) ?? files[0];
  if (!main) return;
  const tables = scene ? [] : files.filter((file) => file !== main && role(file));
  show(
    { src: main.name, ...Object.fromEntries(tables.map((file) => [role(file)?.toLowerCase(), file.name])) },
    files,
  );
  const others = scene ? [] : files.filter((file) => file !== main && !role(file));
  unused = others.map(
    ({ name }) => `${name} is not used: its name has no edges, tets, pentatopes or values in it`,
  );
}

async function save(format: Format): Promise<void> {
  const stem = view.src.replace(/^.*\/|\.\w+$/g, "").replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const link = Object.assign(make("a"), { download: `${stem}.${format}` });
  link.href = URL.createObjectURL(await view.toBlob(format));
  link.click();
  note(view.warnings);
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Below and right of the pointer, or on its other side where the card would not fit. */
function read(probe: Probe | null): void {
  const card = byId("reading");
  card.hidden = !probe;
  if (!probe) return;
  card.replaceChildren(...probe.reading.flatMap(([name, text]) => [make("dt", name), make("dd", text)]));
  const beside = (pointer: number, size: number, room: number) =>
    pointer + GAP_PX + size <= room ? pointer + GAP_PX : Math.max(0, pointer - GAP_PX - size);
  const x = beside(probe.offsetX, card.offsetWidth, view.clientWidth);
  card.style.translate = `${x}px ${beside(probe.offsetY, card.offsetHeight, view.clientHeight)}px`;
}

function fillGallery(): void {
  const pictures = GALLERY.map((exhibit) => {
    const [link, picture] = [make("a"), make("hyper-slice")];
    Object.assign(picture, { inert: true, playing: false });
    link.href = queryOf(exhibit.state);
    link.append(picture, exhibit.title);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      clearTimeout(urlTimer);
      urlTimer = 0;
      history.pushState(null, "", link.href);
      show(exhibit.state);
    });
    links.set(exhibit, link);
    return () => edit(picture, { ...exhibit.state, ...exhibit.small, background: "transparent" });
  });
  byId("gallery").append(...links.values());
  // The large picture comes first.
  const first = new Promise((done) => {
    view.addEventListener("load", done);
    view.addEventListener("error", done);
  });
  first.then(() => pictures.map((draw) => draw()));
}

function showUrl(): void {
  const state = Object.fromEntries(new URLSearchParams(location.search));
  show(state.src ? state : { ...GALLERY[0]?.state, ...state });
}

view.addEventListener("change", () => {
  byId("play").textContent = view.playing ? "Pause" : "Play";
  byId("renderer").textContent =
    view.renderer === "webgpu" ? "Drawn with WebGPU." : "Drawn on the CPU. Reading an edge needs WebGPU.";
  note(view.warnings);
  urlTimer ||= window.setTimeout(() => {
    urlTimer = 0;
    if (view.renderer) remember();
  }, URL_PERIOD_MS);
});
view.addEventListener("error", () => note([]));
view.addEventListener("probe", ({ detail }) => read(detail));

byId("play").addEventListener("click", () => {
  view.playing = !view.playing;
});
byId("fit").addEventListener("click", () => view.fit());
byId("unturn").addEventListener("click", () => {
  edit(view, { turn: null, orbit: null, fov: null, target: null, distance: null });
  view.reset();
});
for (const button of document.querySelectorAll<HTMLElement>("[data-save]")) {
  button.addEventListener("click", () =>
    save(button.dataset.save as Format).catch(({ message }) => note([message])),
  );
}

byId("open").addEventListener("change", ({ target }) => {
  const input = target as HTMLInputElement;
  open([...(input.files ?? [])]);
  input.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").hidden = !event.dataTransfer?.types.includes("Files");
});
addEventListener("dragleave", ({ relatedTarget }) => {
  byId("drop").hidden ||= !relatedTarget;
});
addEventListener("drop", (event) => {
  event.preventDefault();
  byId("drop").hidden = true;
  open([...(event.dataTransfer?.files ?? [])]);
});
addEventListener("popstate", showUrl);

connect(byId("controls") as HTMLFormElement, view);
fillGallery();
showUrl();
