/** The worker: it reads, sorts and draws for every element, so that the page never waits for any of that. */

import init, { on_panic, setting_keys } from "#engine";
import { type Call, type FromWorker, messageOf, type Outcome, type ToWorker } from "../protocol.js";
import { Devices } from "./devices.js";
import { View } from "./view.js";

const views = new Map<number, { view: View; last: Promise<void> }>();
let devices: Devices;
/** The view that the engine was last at work for. */
let busyWith: number | undefined;

function post(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

/** After a trap the engine's memory cannot be trusted, so the page starts another. */
function crash(cause: string): void {
  post({ name: "crash", view: busyWith, message: `the engine stopped: ${cause}` });
}

function trapped(error: unknown): void {
  const isAbort = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  // A panic has told its cause by now. Only a failed allocation aborts without a word.
  crash(isAbort ? "it needs more memory than the browser gives it" : messageOf(error));
}

async function start(wasm: string, hasWebGpu: boolean): Promise<void> {
  devices = new Devices(hasWebGpu, () => post({ name: "device lost" }));
  try {
    await init({ module_or_path: wasm });
    on_panic(crash);
    post({ name: "started", keys: setting_keys() });
  } catch (error) {
    post({ name: "crash", view: undefined, message: `${wasm} could not be loaded: ${messageOf(error)}` });
  }
}

async function answer(view: View, call: Call): Promise<void> {
  try {
    if (call.name === "close") return view.close();
    if (call.name === "write")
      return post({ name: "result", view: call.view, result: view.write(call.argument) });
    const result: Outcome = await view.update(call.argument);
    const bitmaps = [result.picture?.scene, result.picture?.overlay].flatMap((bitmap) => bitmap ?? []);
    post({ name: "result", view: call.view, result }, bitmaps);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) trapped(error);
    else post({ name: "failure", view: call.view, message: messageOf(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.name === "start") return start(data.wasm, data.hasWebGpu);
  const isNew = !views.has(data.view);
  if (isNew && data.name === "close") return;
  const entered = () => {
    busyWith = data.view;
  };
  const entry = views.get(data.view) ?? { view: new View(devices, entered), last: Promise.resolve() };
  entry.last = entry.last.then(() => answer(entry.view, data));
  if (data.name === "close") views.delete(data.view);
  else views.set(data.view, entry);
});

// A trap in a future reaches no caller.
addEventListener("error", (event) => {
  event.preventDefault();
  trapped(event.error);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  trapped(event.reason);
});
