// Where a game's files come from. A source is `{ files: [{ path, blob }], beside, first, parameters }`: `beside` is
// the address of a file whose links lie beside it, and `first` the name of a file that others were added to.

import { HEAD_BYTES, STAND_IN, UNREACHABLE, answered, isStandIn, nameAt } from "./addresses.js";

/** A larger file stays on its server, if that will send a range at a time. */
const MOST_BYTES_FETCHED = 16 << 20;

/** Gives `{ blob, address }`, with the address that it came from in the end. `progress(bytes, total)` hears of each piece. */
export async function fetchFile(address, { progress, signal, seconds }, mayStay = false) {
  const [stop, failure] = [new AbortController(), (cause) => new Error(`${address}: ${cause}`)];
  let timer;
  const expect = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(failure(`nothing has come for ${seconds} seconds`)), seconds * 1000);
  };
  const both = AbortSignal.any([signal, stop.signal]);
  const explain = (cause) => () => Promise.reject(both.aborted ? both.reason : failure(cause));
  try {
    expect();
    const { ok, status, headers, body, url } = await fetch(address, { signal: both }).catch(explain(UNREACHABLE));
    if (!ok) throw failure(answered(status));
    const total = Number(headers.get("Content-Length"));
    if (mayStay && total > MOST_BYTES_FETCHED && headers.get("Accept-Ranges") === "bytes" && !headers.has("Content-Encoding")) {
      return { blob: { address: url, size: total }, address: url };
    }
    const transform = (piece, next) => {
      expect();
      progress(piece.length, total);
      next.enqueue(piece);
    };
    const blob = await new Response(body?.pipeThrough(new TransformStream({ transform }))).blob().catch(explain("the line was cut halfway"));
    if (isStandIn(new URL(address, document.baseURI), await blob.slice(0, HEAD_BYTES).text())) throw failure(STAND_IN);
    return { blob, address: url };
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** One file, whose links are looked for beside it. */
export const fromAddress = (src) => async ({ progress, ...limits }) => {
  if (!src.trim()) throw new Error("The element's src is empty. Give it the address of a movie, a zip or a disc image.");
  let fetched = 0;
  const counted = (bytes, total) => progress((fetched += bytes) / total);
  const { blob, address } = await fetchFile(new URL(src, document.baseURI), { progress: counted, ...limits }, true);
  const beside = /^https?:/.test(address) ? address : undefined;
  return { files: [{ path: (beside && nameAt(beside)) || "game", blob }], beside };
};

/** The same game with more files. One that has come again, perhaps in its folder, is taken once. */
export function withFiles(source, files) {
  const nameOf = ({ path }) => path.split("/").pop();
  const hasComeAgain = (old) => files.some((file) => nameOf(file) === nameOf(old) && file.blob.size === old.blob.size);
  const first = source.files.length === 1 ? nameOf(source.files[0]) : source.first;
  return { ...source, first, files: [...source.files.filter((old) => !hasComeAgain(old)), ...files] };
}

/** From a file chooser. */
export const fromFiles = (files) => ({
  files: [...files].map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob })),
});

/** Must be called while the drop is being handled. Files are only listed here, not read. */
export async function fromDrop(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return fromFiles(transfer.files);
  return { files: (await Promise.all(entries.map(filesIn))).flat() };
}

async function filesIn(entry) {
  if (entry.isFile) {
    const blob = await new Promise((resolve) => entry.file(resolve, () => resolve()));
    return blob ? [{ path: entry.fullPath.slice(1), blob }] : [];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat(2);
    files.push(await Promise.all(batch.map(filesIn)));
  }
}

export const isSave = async (blob) => (await blob.slice(0, 8).text()) === "GRNRMSAV";
