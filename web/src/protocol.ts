/** The messages between the page and the worker that runs the engine. */

import type { Format, Hyperplane, Probe, Renderer } from "./types.js";

/** The bytes of a typed array, with NumPy's name for its type. */
export interface Table {
  key: string;
  kind: string;
  columns: number;
  bytes: ArrayBuffer;
}

/** What is shown. The tables, if there are any, take the place of `src`. */
export interface Source {
  src: string;
  tables: Table[];
  /** They answer to their names before the network is asked. */
  files: File[];
  /** Where relative URLs start. */
  base: string;
}

/** Lengths are in CSS pixels, rightward and downward. */
export type Gesture =
  | [kind: "orbit" | "turn" | "pan", x: number, y: number]
  | [kind: "scroll" | "zoom", amount: number]
  | [kind: "fit" | "reset"];

export type Point = [x: number, y: number];

export interface Layout {
  /** In pixels of the screen. */
  size: Point;
  pixelRatio: number;
}

/** All that has happened to one element since its last update. The worker goes through it in this order. */
export interface Update {
  source?: Source;
  configuration?: Layout & { attributes: Record<string, string> };
  gestures: Gesture[];
  /** With no word on `playing`, the scene plays if it has motion. */
  frame?: { seconds: number; playing: boolean | undefined };
  /** In CSS pixels. */
  probe?: Point;
}

export interface Status {
  settings: Record<string, string>;
  hyperplane: Hyperplane;
  warnings: string[];
  /** What is asked for and not drawn, for want of WebGPU. */
  leftOut: string[];
  playing: boolean;
  renderer: Renderer;
}

export interface Picture {
  /** Goes in the top left corner. */
  scene: ImageBitmap;
  /** Bars, legends and axes at the whole size. Absent if they are as they were, and `null` if there are none. */
  overlay?: ImageBitmap | null;
  size: Point;
  isChanging: boolean;
}

export interface Outcome {
  status: Status;
  picture?: Picture;
  probe?: Omit<Probe, "offsetX" | "offsetY"> | null;
}

/** Each call's argument and result. */
export interface Calls {
  update: [Update, Outcome];
  write: [Exclude<Format, "png">, Blob];
  close: [null, null];
}

export type Call = {
  [Name in keyof Calls]: { view: number; name: Name; argument: Calls[Name][0] };
}[keyof Calls];

export type ToWorker = Call | { name: "start"; wasm: string; hasWebGpu: boolean };

export type FromWorker =
  | { name: "started"; keys: string[] }
  | { name: "result"; view: number; result: Calls[keyof Calls][1] }
  | { name: "failure"; view: number; message: string }
  | { name: "device lost" }
  /** The engine cannot go on. `view` is the one that it was working for. */
  | { name: "crash"; view: number | undefined; message: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
