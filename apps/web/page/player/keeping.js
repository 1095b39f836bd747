// Between the module, which decides what is kept, and the browser's database.

import { commit, readShelf } from "./storage.js";

const FILES_CHANGED = "greenroom-files";

function jpeg({ pixels, width }) {
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  // At once: `toBlob` waits until a busy page is idle.
  const canvas = Object.assign(document.createElement("canvas"), { width, height: image.height });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  const encoded = atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
  return new Blob([Uint8Array.from(encoded, (character) => character.charCodeAt(0))], { type: "image/jpeg" });
}

export class Keeping {
  #link;
  #keys;
  #tell;
  #others = new BroadcastChannel(FILES_CHANGED);
  /** The last of the writes under way. It gives its error, if it has one. */
  #writing = Promise.resolve();
  #isFailing = false;

  /** `keys` are the game's own and its former ones. `tell` hears when progress stops being kept. */
  constructor(link, keys, tell) {
    [this.#link, this.#keys, this.#tell] = [link, keys, tell];
    link.onchanges = (changes) => this.#write(changes);
    this.#others.onmessage = ({ data }) => data === keys[0] && this.refresh("files").catch(() => {});
  }

  #write(changes) {
    for (const change of changes) change.picture &&= jpeg(change.picture);
    const written = () => {
      this.#isFailing = false;
      if (changes.some((change) => change.put?.shelf === "files")) this.#others?.postMessage(this.#keys[0]);
    };
    this.#writing = commit(changes).then(written, (error) => (this.#fail(error), error));
  }

  #fail(error) {
    if (!this.#isFailing) this.#tell(error);
    this.#isFailing = true;
    // The module's copy now holds what the database lacks.
    this.refresh("files").then(() => this.#link.call("wasNotKept")).catch(() => {});
  }

  /** Brings the module's copy of a shelf up to date, since other tabs write too. Gives what it holds. */
  async refresh(shelf) {
    const heard = this.#link.changesHeard;
    const entries = await readShelf(shelf, this.#keys);
    const bare = entries.map(({ game, name, bytes, time }) => ({ game, name, bytes, time }));
    // Files that were read before a write of the module's would undo that write in its copy.
    const wasTaken = await this.#link.call("fill", shelf, bare, shelf === "files" ? heard : undefined);
    return wasTaken ? entries : this.refresh(shelf);
  }

  async fill() {
    await Promise.all([this.refresh("saves"), this.refresh("files")]).catch((error) => {
      if (error.name === "AbortError") throw error;
      this.#isFailing = true;
      this.#tell(error);
    });
  }

  /** Calls the module, and waits until what that changed is in the database. */
  async call(...values) {
    const before = this.#writing;
    const value = await this.#link.call(...values);
    const error = this.#writing !== before && (await this.#writing);
    if (error) throw error;
    return value;
  }

  async close() {
    await this.#writing;
    this.#others?.close();
    this.#others = undefined;
  }
}
