// What the browser keeps. Each write is one transaction, so one that fails leaves the old records whole.

const STORES = ["saves", "ownFiles", "games", "gameFiles"];
const SETTINGS = "greenroom-settings";
let database;

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("greenroom", 1);
  request.onupgradeneeded = () => STORES.forEach((store) => request.result.createObjectStore(store));
  const opened = await outcome(request).catch((error) => {
    const isNewer = error.name === "VersionError";
    throw isNewer ? new Error("a newer release of Greenroom wrote this browser's saves, and they are left as they are") : error;
  });
  // A later release in another tab must be able to upgrade it.
  opened.onversionchange = () => (opened.close(), (database = undefined));
  return opened;
}

const refusal = (error) => new Error(error?.name === "QuotaExceededError" ? "its storage is full" : error?.message || "the browser refused");

/** `use` may wait only for the transaction's own requests. */
async function transact(names, mode, use) {
  const transaction = (await (database ??= open())).transaction(names, mode, { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(refusal(transaction.error));
  });
  const work = async () => {
    try {
      return await use(transaction);
    } catch (error) {
      try {
        transaction.abort();
      } catch {
        // It has been aborted already.
      }
      throw refusal(transaction.error ?? error);
    }
  };
  return (await Promise.all([work(), ended]))[0];
}

const range = (game) => game && IDBKeyRange.bound([game], [game, []]);

/** Records by game and name. Where the browser keeps nothing, reads find nothing and writes fail. */
function store(name) {
  const ask = (mode, request) => transact(name, mode, (transaction) => outcome(request(transaction.objectStore(name))));
  const read = (request) => ask("readonly", request).catch(() => undefined);
  return {
    get: (game, item = "") => read((records) => records.get([game, item])),
    all: async (game) => (await read((records) => records.getAll(range(game)))) ?? [],
    put: (game, item, record) => ask("readwrite", (records) => records.put(record, [game, item])),
    delete: (game, item = "") => ask("readwrite", (records) => records.delete([game, item])),
  };
}

export const [saves, ownFiles, games, gameFiles] = STORES.map(store);

/** The module's shelves, and how their records look here. */
const SHELVES = {
  saves: {
    store: "saves",
    item: (name) => name.replace(/^slot-/, ""),
    record: (slot, { bytes, time, picture }) => ({ slot, bytes, time, picture }),
    entry: ({ slot, bytes, time, picture }) => ({ name: /^\d$/.test(slot) ? `slot-${slot}` : slot, bytes, time, picture }),
  },
  files: {
    store: "ownFiles",
    item: (name) => name,
    record: (name, { bytes, time }) => ({ name, contents: bytes, time }),
    entry: ({ name, contents, time = 0 }) => ({ name, bytes: contents, time }),
  },
};

/** What a shelf holds under each of `keys`, as `{ game, name, bytes, time, picture }`. */
export function readShelf(shelf, keys) {
  const { store, entry } = SHELVES[shelf];
  return transact(store, "readonly", async (transaction) => {
    const under = async (game) => (await outcome(transaction.objectStore(store).getAll(range(game)))).map((record) => ({ game, ...entry(record) }));
    return (await Promise.all(keys.map(under))).flat();
  });
}

/** Makes all of the module's changes, or none. */
export function commit(changes) {
  return transact(["saves", "ownFiles"], "readwrite", async (transaction) => {
    const at = ({ shelf, game, name }) => {
      const { store, item, record, entry } = SHELVES[shelf];
      const [records, key] = [transaction.objectStore(store), [game, item(name)]];
      return {
        get: () => outcome(records.get(key)).then((found) => found && entry(found)),
        put: (contents) => outcome(records.put(record(key[1], contents), key)),
        remove: () => outcome(records.delete(key)),
      };
    };
    const holds = (entry, bytes) => indexedDB.cmp(entry.bytes, bytes) === 0;
    for (const change of changes) {
      if (change.put) {
        await at(change.put).put(change);
        continue;
      }
      const entry = await at(change.copy ?? change.remove).get();
      if (!entry) continue;
      if (change.copy && !change.unless.some((bytes) => holds(entry, bytes))) await at(change.to).put(entry);
      if (change.remove && (!change.only || holds(entry, change.only))) await at(change.remove).remove();
    }
  });
}

/** The same for every copy of a game. */
export const gameKey = ({ engine, fingerprint }) => `${engine}-${fingerprint}`;

export const newestSave = async (key) => (await saves.all(key)).sort((one, other) => other.time - one.time)[0];

export const SCALINGS = { sharp: "Sharp", whole: "Whole numbers", smooth: "Smooth" };

function storedSettings() {
  try {
    return JSON.parse(localStorage.getItem(SETTINGS)) ?? {};
  } catch {
    return {};
  }
}

/** An embedded player has a volume of its own, under `owner`. */
export function readSettings(owner) {
  const kept = storedSettings();
  return {
    volume: Number([kept.volumes?.[owner], kept.volume, 0.8].find((volume) => volume >= 0 && volume <= 1)),
    scaling: Object.hasOwn(SCALINGS, kept.scaling) ? kept.scaling : "sharp",
  };
}

/** What another tab or a later release has set stays. */
export function writeSettings(changes, owner) {
  const kept = storedSettings();
  const own = owner && "volume" in changes ? { volumes: { ...kept.volumes, [owner]: changes.volume } } : changes;
  try {
    localStorage.setItem(SETTINGS, JSON.stringify({ ...kept, ...own }));
  } catch {
    // They still hold until the page is closed.
  }
}
