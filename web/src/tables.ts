/** From a page's typed arrays to tables that can be handed to the worker. */

import type { Table } from "./protocol.js";
import type { MeshArrays, Numbers } from "./types.js";

/** Copying this much holds the page for a few milliseconds. */
const SLICE_BYTES = 4 << 20;
const CORNERS: Record<string, number> = { edges: 2, faces: 3, tets: 4, pentatopes: 5 };

/** The vertices come first. The arrays stay the page's own. */
export async function tablesOf({ vertices, dimension = 4, ...others }: MeshArrays): Promise<Table[]> {
  if (!Number.isInteger(dimension) || dimension < 1) {
    throw new Error(`dimension: ${dimension} is not a number of coordinates`);
  }
  const tables = [await tableOf("vertices", vertices, dimension)];
  for (const [key, numbers] of Object.entries(others)) {
    if (numbers) tables.push(await tableOf(key, numbers, CORNERS[key] ?? 1));
  }
  return tables;
}

async function tableOf(key: string, numbers: Numbers, columns: number): Promise<Table> {
  const type = ArrayBuffer.isView(numbers) && /(Float|Int|Uint)\d/.exec(numbers[Symbol.toStringTag])?.[1];
  if (!type) throw new Error(`${key}: this must be a typed array, such as a Float32Array or a Uint32Array`);
  if (numbers.length % columns !== 0) {
    throw new Error(`${key}: ${numbers.length} numbers do not make rows of ${columns}`);
  }
  const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  const copy = new Uint8Array(bytes.length);
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    if (start > 0) await new Promise((resume) => setTimeout(resume));
    copy.set(bytes.subarray(start, start + SLICE_BYTES), start);
  }
  return {
    key,
    kind: `<${type.charAt(0).toLowerCase()}${numbers.BYTES_PER_ELEMENT}`,
    columns,
    bytes: copy.buffer,
  };
}
