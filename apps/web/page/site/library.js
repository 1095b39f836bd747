// The games that the site can open: its demos, and those that the user has brought.

import { fetchFile } from "../player/sources.js";
import { gameFiles, gameKey, games } from "../player/storage.js";

/** The browser may copy what it keeps, so a larger game is asked for again at the next visit. */
const MOST_BYTES_KEPT = 800 << 20;

export const demos = fetch("demos/index.json").then((response) => response.json());

export const demoSource = ({ engine, files }) => async ({ progress, ...limits }) => {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let fetched = 0;
  const fetchOne = async ({ path }) => {
    const address = `demos/${engine}/${path.split("/").map(encodeURIComponent).join("/")}`;
    const { blob } = await fetchFile(address, { progress: (bytes) => progress((fetched += bytes) / total), ...limits });
    return { path, blob };
  };
  return { files: await Promise.all(files.map(fetchOne)) };
};

export const demoTour = async ({ engine }) => (await fetch(`demos/${engine}.txt`)).text();

/** Games of this visit, by key. */
const atHand = new Map();

/** Puts a game on the shelf, in place of what lay under `formerKey`, and gives its key. */
export function remember(identity, source, formerKey) {
  const key = gameKey(identity);
  atHand.set(key, source);
  const isSmall = source.files.reduce((sum, { blob }) => sum + blob.size, 0) <= MOST_BYTES_KEPT;
  const keep = async () => {
    await games.put(key, "", { key, ...identity, time: Date.now() });
    if (isSmall) await gameFiles.put(key, "", source);
    if (formerKey) await forget(formerKey);
  };
  // It plays all the same, and `recall` explains at the next visit.
  keep().catch(() => {});
  return key;
}

const isReadable = ({ files }) => files[0].blob.slice(0, 1).arrayBuffer().then(() => true, () => false);

export async function recall(key) {
  const source = atHand.get(key) ?? (await gameFiles.get(key));
  if (!source) throw new Error("This browser does not have the game's files. Drop them here again; your saves are kept.");
  if (await isReadable(source)) return source;
  throw new Error(`${source.files[0].path} has been moved, renamed or changed. Drop the game here again; your saves are kept.`);
}

/** A copy of the same game on the shelf that holds more, such as parameters, or the folder of a file that came alone. */
export async function fullerCopy(identity, source) {
  const copy = await recall(gameKey(identity)).catch(() => undefined);
  const holds = ({ blob }) => copy.files.some((file) => file.blob.size === blob.size);
  const holdsMore = copy && (copy.files.length > source.files.length || copy.parameters) && source.files.every(holds);
  return holdsMore ? copy : undefined;
}

/** Its saves stay. */
export async function forget(key) {
  atHand.delete(key);
  await Promise.all([games.delete(key), gameFiles.delete(key)]);
}

export const remembered = async () => (await games.all()).sort((one, other) => other.time - one.time);
