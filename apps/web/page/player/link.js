const WORKER = new URL("../worker/worker.js", import.meta.url);
const LOOK_MILLISECONDS = 250;
/** A wait that is shorter than this is not worth showing. */
const BRIEF_MILLISECONDS = 400;

/** A worker must come from the page's own origin, but may import from another. */
function startWorker() {
  // Bundlers know a worker only by this very form.
  if (WORKER.origin === location.origin) return new Worker(new URL("../worker/worker.js", import.meta.url), { type: "module" });
  const importer = new Blob([`import ${JSON.stringify(WORKER)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(importer), { type: "module" });
}

/** The worker that holds one game. Calls are answered in order. */
export class Link {
  #worker = startWorker();
  #waiting = new Map();
  #lastId = 0;
  #failure;
  #watch;
  /** When the worker last gave any sign, and when it last answered. */
  #heardAt;
  #answeredAt;
  #told;
  /** The address that the worker is waiting for. */
  fetching = WORKER.href;
  /** Hears what a call has changed of the game's saves and files, before its answer. */
  onchanges = () => {};
  changesHeard = 0;
  /** Hears `{ address, isLate }` while an answer keeps the page waiting, and nothing once it has come. */
  onwait = () => {};
  /** Hears `{ address, cause, isAbsent }` of each request that fails. */
  onmiss = () => {};

  /** An answer is late after `seconds` with no sign of life. */
  constructor(seconds) {
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = ({ message }) => this.close(new Error(`The player did not load: ${message ?? WORKER}`));
    this.#watch = setInterval(() => this.#look(seconds * 1000), LOOK_MILLISECONDS);
  }

  #hear({ id, value, error, fatal, changes, fetching, miss }) {
    this.#heardAt = performance.now();
    this.fetching = fetching;
    if (miss) this.onmiss(miss);
    if (id === undefined) return;
    if (fatal) return this.close(new Error(error));
    if (changes) {
      this.changesHeard++;
      this.onchanges(changes);
    }
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#answeredAt = this.#heardAt;
    this.#tell(undefined);
    if (error === undefined) call?.resolve(value);
    else call?.reject(new Error(error));
  }

  #look(patience) {
    const [[oldest], now, address] = [this.#waiting.values(), performance.now(), this.fetching ?? undefined];
    // A replay takes as long as it takes.
    if (!oldest || (oldest.call === "run" && !address)) return;
    const isLate = now - this.#heardAt > patience;
    if (isLate || (address && now - this.#answeredAt > BRIEF_MILLISECONDS)) this.#tell({ address, isLate });
  }

  #tell(wait) {
    const told = JSON.stringify(wait);
    if (told !== this.#told) this.onwait(wait);
    this.#told = told;
  }

  call(call, ...values) {
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#waiting.size === 0) this.#heardAt = this.#answeredAt = performance.now();
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, call, values });
    return new Promise((resolve, reject) => this.#waiting.set(id, { call, resolve, reject }));
  }

  /** Whether a call would be answered soon. */
  get isFree() {
    return !this.#told && !this.fetching;
  }

  close(reason = new DOMException("The game was closed", "AbortError")) {
    this.#failure ??= reason;
    this.#worker.terminate();
    clearInterval(this.#watch);
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
  }
}
