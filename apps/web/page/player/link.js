const WORKER = new URL("../worker/worker.js", import.meta.url);

/** A worker must come from the page's own origin, but may import from another. */
function workerAddress() {
  if (WORKER.origin === location.origin) return WORKER;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(WORKER)};`], { type: "text/javascript" }));
}

/** The worker that holds one game. Calls are answered in order. */
export class Link {
  #worker = new Worker(workerAddress(), { type: "module" });
  #waiting = new Map();
  #lastId = 0;
  #failure;
  /** Hears what a call has changed of the game's saves and files, before its answer. */
  onchanges = () => {};
  changesHeard = 0;

  constructor() {
    this.#worker.onmessage = ({ data: { id, value, error, fatal, changes } }) => {
      if (fatal) return this.close(new Error(error));
      if (changes) {
        this.changesHeard++;
        this.onchanges(changes);
      }
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error === undefined) call?.resolve(value);
      else call?.reject(new Error(error));
    };
    this.#worker.onerror = ({ message }) => this.close(new Error(`The player did not load: ${message ?? WORKER}`));
  }

  call(call, ...values) {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, call, values });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  close(reason = new DOMException("The game was closed", "AbortError")) {
    this.#failure ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
  }
}
