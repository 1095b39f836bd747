// What the browser keeps. Each write is one transaction, so one that fails leaves the old record whole.

const STORES = ["saves", "ownFiles", "games", "gameFiles"];
const SETTINGS = "greenroom-settings";
let database;

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function transact(name, mode, ask) {
  database ??= outcome(
    Object.assign(indexedDB.open("greenroom", 1), {
      onupgradeneeded: ({ target }) => STORES.forEach((store) => target.result.createObjectStore(store)),
    }),
  );
  const transaction = (await database).transaction(name, mode, { durability: "strict" });
  const request = ask(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error ?? new Error("the browser refused"));
  });
}

/** Records by game and name. Where the browser keeps nothing, reads find nothing and writes fail. */
function store(name) {
  const read = (ask) => transact(name, "readonly", ask).catch(() => undefined);
  return {
    get: (game, item = "") => read((records) => records.get([game, item])),
    all: async (game) => (await read((records) => records.getAll(game && IDBKeyRange.bound([game], [game, []])))) ?? [],
    put: (game, item, record) => transact(name, "readwrite", (records) => records.put(record, [game, item])),
    delete: (game, item = "") => transact(name, "readwrite", (records) => records.delete([game, item])),
  };
}

export const [saves, ownFiles, games, gameFiles] = STORES.map(store);

/** The same for every copy of a game. */
export const gameKey = ({ engine, fingerprint }) => `${engine}-${fingerprint}`;

export const SCALINGS = { sharp: "Sharp", whole: "Whole numbers", smooth: "Smooth" };

export function readSettings() {
  let kept = {};
  try {
    kept = JSON.parse(localStorage.getItem(SETTINGS)) ?? {};
  } catch {
    // The defaults serve.
  }
  return {
    volume: kept.volume >= 0 && kept.volume <= 1 ? Number(kept.volume) : 0.8,
    scaling: Object.hasOwn(SCALINGS, kept.scaling) ? kept.scaling : "sharp",
  };
}

export function writeSettings(settings) {
  try {
    localStorage.setItem(SETTINGS, JSON.stringify(settings));
  } catch {
    // They still hold until the page is closed.
  }
}
