// Compiles shader modules and their pipelines with Tint, Chrome's WGSL compiler, on Dawn's null back end.
// The test `tint_accepts_every_module_and_pipeline` sends them to standard input as JSON.

import { json } from "node:stream/consumers";
import { create } from "webgpu";

/**
 * @typedef {object} Pipeline
 * @property {[string] | [string, string]} entryPoints
 * @property {Record<string, number>} constants
 * @property {GPUVertexBufferLayout[]} buffers
 * @typedef {{ file: string, code: string, origins: string[], pipelines: Pipeline[] }} Module
 *   `origins` has the file and line that each line of `code` came from.
 */

/**
 * @param {GPUDevice} device
 * @param {GPUShaderModule} module
 * @param {Pipeline} pipeline
 */
function build(device, module, { entryPoints: [first, fragment], constants, buffers }) {
  const stage = { module, entryPoint: first, constants };
  if (fragment === undefined) {
    return device.createComputePipelineAsync({ layout: "auto", compute: stage });
  }
  return device.createRenderPipelineAsync({
    layout: "auto",
    vertex: { ...stage, buffers },
    fragment: { ...stage, entryPoint: fragment, targets: [{ format: "rgba8unorm" }] },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "greater-equal" },
  });
}

/**
 * Returns Tint's errors and warnings.
 * @param {GPUDevice} device
 * @param {Module} source
 */
async function check(device, { file, code, origins, pipelines }) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  const faults = messages.map(({ lineNum, type, message }) => `${origins[lineNum - 1]}: ${type}: ${message}`);
  const error = await device.popErrorScope();
  if (error) {
    return [`${file} does not compile`, ...(faults.length > 0 ? faults : [error.message])];
  }
  for (const pipeline of pipelines) {
    await build(device, module, pipeline).catch((/** @type {Error} */ error) => {
      faults.push(`${file} ${JSON.stringify(pipeline)}: ${error.message}`);
    });
  }
  return faults;
}

const modules = /** @type {Module[]} */ (await json(process.stdin));
const gpu = create(["backend=null"]);
const device = await (await gpu.requestAdapter())?.requestDevice();
if (!device) {
  throw new Error("Dawn has no null adapter");
}
const faults = (await Promise.all(modules.map((module) => check(device, module)))).flat();
const pipelines = modules.flatMap((module) => module.pipelines);
console.log(faults.slice(0, 20).join("\n"));
console.log(`${modules.length} modules, ${pipelines.length} pipelines, ${faults.length} faults`);
// Dawn keeps the event loop alive.
process.exit(faults.length > 0 ? 1 : 0);
