/** The files that a scene names: those that the page has handed over, and otherwise the network's. */

import { messageOf, type Source } from "../protocol.js";

/** A column or an array after a query, as in `table.csv?v=2:mass`. The colons of a time or a URL are the query's own. */
const PART_AFTER_QUERY = /(?<=\?.*)(:[\p{L}_][^:&=/]*)+$/su;

export class Files {
  /** What the engine calls `src`. A query would hide its extension, and a `data:` URL would fill every message. */
  readonly name: string;
  /** The same without a part, and where that is. */
  readonly #main: { name: string; url: string };

  constructor(private readonly source: Omit<Source, "tables">) {
    const { src } = source;
    const isData = src.startsWith("data:");
    const url = isData ? src : src.replace(PART_AFTER_QUERY, "");
    this.#main = { name: isData ? "data" : url.replace(/[?#].*/s, ""), url };
    this.name = this.#handed(src) ? src : this.#main.name + src.slice(url.length);
  }

  /** The content, or nothing if there is no such file. */
  async read(path: string): Promise<Uint8Array | undefined> {
    const file = this.#handed(path) ?? (await this.#fetch(path));
    return file && new Uint8Array(await file.arrayBuffer());
  }

  /** Dropped files have no folders. */
  #handed(path: string): File | undefined {
    const named = (name: string) => this.source.files.find((file) => file.name === name);
    return named(path) ?? named(path.slice(path.lastIndexOf("/") + 1));
  }

  async #fetch(path: string): Promise<Response | undefined> {
    // A scene file puts its own folder in front of every name, even of a whole URL.
    const url = path === this.#main.name ? this.#main.url : path.replace(/^[^?#]*\/(?=https?(:\/\/|$))/, "");
    // Looking for FILE:COLUMN, the readers also try what comes before each colon of a URL.
    if (/^https?(:\/\/[^/]*)?$/.test(url)) return undefined;
    if (!url.startsWith("data:") && PART_AFTER_QUERY.test(url)) return undefined;
    const response = await fetch(new URL(url, this.source.base)).catch((error) => {
      throw new Error(
        `it could not be fetched (${messageOf(error)}); a server of another origin must allow CORS`,
      );
    });
    if (response.status === 404) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    // The server of a single-page application answers every unknown name with its page.
    const isPage = response.headers.get("content-type")?.startsWith("text/html");
    return isPage && /^\s*<[!h]/i.test(await response.clone().text()) ? undefined : response;
  }
}
