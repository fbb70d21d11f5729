/** The page's side of the worker. All elements share one worker, and so one engine and one device. */

import workerSource from "#worker";
import type { Calls, FromWorker, ToWorker } from "./protocol.js";

/** What an element is told without asking. */
export interface Listener {
  /** Its picture is gone, and the next will be drawn on a new device. */
  deviceLost(): void;
  /** The worker is gone with all that it held. `message` says why, if this element was the cause. */
  crashed(message: string | undefined): void;
}

interface Waiter {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** A worker, which ends with its last connection. Only that gives WebAssembly's memory back to the system. */
class Engine {
  static #current: Engine | undefined;
  readonly connections = new Map<number, { listener: Listener; waiters: Waiter[] }>();
  /** Those of the settings. */
  readonly keys: Promise<Set<string>>;
  #refuseKeys: ((error: Error) => void) | undefined;
  readonly #worker: Worker;

  static shared(): Engine {
    Engine.#current ??= new Engine();
    return Engine.#current;
  }

  private constructor() {
    // A worker's script must be of the page's origin, which a file on a CDN is not.
    const script = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    this.#worker = new Worker(script, { name: "hyperslice" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(
        undefined,
        event.message || "the page does not allow a worker; it needs `worker-src blob:`",
      );
    };
    this.keys = new Promise((resolve, reject) => {
      this.#refuseKeys = reject;
      this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.name !== "started") return this.#receive(data);
        URL.revokeObjectURL(script);
        resolve(new Set(data.keys));
      };
    });
    // Bundlers know this form, and copy the file.
    const wasm = new URL("./hyperslice.wasm", import.meta.url).href;
    this.post({ name: "start", wasm, hasWebGpu: Boolean(navigator.gpu) });
  }

  post(message: ToWorker, transfer: Transferable[] = []): void {
    this.#worker.postMessage(message, transfer);
  }

  end(): void {
    this.#worker.terminate();
    this.#refuseKeys?.(new Error("the engine has ended"));
    this.connections.clear();
    if (Engine.#current === this) Engine.#current = undefined;
  }

  #receive(message: Exclude<FromWorker, { name: "started" }>): void {
    if (message.name === "crash") {
      this.#crash(message.view, message.message);
    } else if (message.name === "device lost") {
      for (const { listener } of this.connections.values()) listener.deviceLost();
    } else {
      const waiter = this.connections.get(message.view)?.waiters.shift();
      if (message.name === "result") waiter?.resolve(message.result as never);
      else waiter?.reject(new Error(message.message));
    }
  }

  #crash(culprit: number | undefined, message: string): void {
    const connections = [...this.connections];
    this.end();
    for (const [view, { listener, waiters }] of connections) {
      listener.crashed(culprit === undefined || culprit === view ? message : undefined);
      for (const waiter of waiters) waiter.reject(new Error(message));
    }
  }
}

/** One element's line to the engine. Calls are answered in order. */
export class Connection {
  static #count = 0;
  readonly #view = Connection.#count++;
  readonly #engine = Engine.shared();
  readonly #waiters: Waiter[] = [];
  readonly keys = this.#engine.keys;

  constructor(listener: Listener) {
    this.#engine.connections.set(this.#view, { listener, waiters: this.#waiters });
  }

  call<Name extends "update" | "write">(
    name: Name,
    argument: Calls[Name][0],
    transfer: Transferable[] = [],
  ): Promise<Calls[Name][1]> {
    return new Promise((resolve, reject) => {
      if (!this.#engine.connections.has(this.#view)) throw new Error("the engine has ended");
      this.#engine.post({ view: this.#view, name, argument } as ToWorker, transfer);
      this.#waiters.push({ resolve, reject });
    });
  }

  close(): void {
    this.#engine.connections.delete(this.#view);
    for (const waiter of this.#waiters.splice(0)) waiter.reject(new Error("the element was removed"));
    if (this.#engine.connections.size === 0) this.#engine.end();
    else this.#engine.post({ view: this.#view, name: "close", argument: null });
  }
}
