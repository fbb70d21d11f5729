/** What a page gives the element, and what it gets back. */

export type Numbers =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

/** A mesh in memory. Each array is flat, row after row, and stands for the table of the same name. */
export interface MeshArrays {
  /** `dimension` coordinates for each vertex. */
  vertices: Numbers;
  /** By default 4. */
  dimension?: number;
  /** Two vertex indices for each edge. */
  edges?: Numbers;
  /** Three for each triangle. */
  faces?: Numbers;
  /** Four for each tetrahedron. */
  tets?: Numbers;
  /** Five for each pentatope. */
  pentatopes?: Numbers;
  /** A number for each vertex, to colour by. */
  values?: Numbers;
}

type Vector4 = [x: number, y: number, z: number, w: number];

/** What lies under the pointer. It has the keys of the command's `--probe`, and three more. */
export interface Probe {
  instance: number;
  element: "vertex" | "edge" | "face" | "cell";
  index: number;
  point: Vector4;
  direction: Vector4 | null;
  axis: "x" | "y" | "z" | "w" | null;
  w: number;
  w_depth: number | null;
  distance: number;
  value: number | null;
  /** The same in words, as rows of a name and a text. */
  reading: [name: string, text: string][];
  /** The pointer, in CSS pixels from the picture's top left corner. */
  offsetX: number;
  offsetY: number;
}

/** What controls of the hyperplane show, whether attributes, a scene file or the data chose it. */
export interface Hyperplane {
  show: "wire" | "slice" | "wire,slice";
  at: number;
  /** Ends for a slider of `at`: the scene lies between them however it turns. */
  range: [least: number, most: number];
}

/** A picture, or the exact section. */
export type Format = "png" | "svg" | "obj" | "stl" | "off" | "glb" | "vtu" | "npy" | "csv";

export type Renderer = "webgpu" | "cpu";

export interface HyperSliceEvents {
  /** A new `src` or `mesh` has been read and, unless the element is out of sight, drawn; or an error is mended. */
  load: Event;
  /** The element shows this message in place of a picture. */
  error: CustomEvent<{ message: string }>;
  /** The pointer is over something else, or with `null` over nothing. */
  probe: CustomEvent<Probe | null>;
  /** `settings` or `playing` has changed, other than by the passing of time. */
  change: Event;
}
