// The game's files, as the module reads them: at once, and a range at a time. Only a worker may do that.

import { HEAD_BYTES, STAND_IN, UNREACHABLE, answered, isStandIn, nameAt } from "../player/addresses.js";

const BLOCK_BYTES = 64 << 10;
/** A file up to this size is kept whole from its first long read, since each read waits for another process. */
const SMALL_FILE_BYTES = 4 << 20;
/** Each block of a file that stays on its server costs a request. */
const REMOTE_BLOCK_BYTES = 1 << 20;
const MOST_BYTES_HELD = 64 << 20;

/** Each is a Blob, or the `{ address, size }` of a file that is read by ranges. */
let blobs = [];
/** The address of the file beside which the others lie, if there is one. */
let origin;
/** The number of the file at each address that was asked for, if it has one. */
const answers = new Map();
/** Least recently used first. */
const blocks = new Map();
let bytesHeld = 0;

export function setFiles(files, beside) {
  [blobs, origin, bytesHeld] = [files, beside, 0];
  blocks.clear();
  answers.clear();
}

export const sizeOf = (file) => blobs[file].size;

/** The page hears of each request, since it cannot ask a worker that is waiting. */
export function get(address, range) {
  const request = new XMLHttpRequest();
  postMessage({ fetching: address });
  try {
    request.open("GET", address, false);
    request.responseType = "blob";
    if (range) request.setRequestHeader("Range", `bytes=${range}`);
    request.send();
  } catch {
    // Its status is then 0.
  }
  postMessage({ fetching: null });
  const { status, response } = request;
  if (status === 200 || status === 206) return { status, blob: response };
  // A store that may not be listed says "forbidden" of what it lacks.
  return { miss: { address, cause: status ? answered(status) : UNREACHABLE, isAbsent: [403, 404, 410].includes(status) } };
}

function slice(file, start, end) {
  const { address, size } = blobs[file];
  if (!address) return blobs[file].slice(start, end);
  const { status, blob, miss } = get(address, `${start}-${Math.min(end, size) - 1}`);
  if (miss) {
    postMessage({ miss: { ...miss, isAbsent: false } });
    throw new Error(miss.cause);
  }
  return status === 206 ? blob : (blobs[file] = blob).slice(start, end);
}

const read = (file, start, end) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice(file, start, end)));

const keyOf = (file, start, length) => `${file}/${start}/${length}`;

function block(file, start, length) {
  const key = keyOf(file, start, length);
  const held = blocks.get(key);
  const bytes = held ?? read(file, start, start + length);
  blocks.delete(key);
  blocks.set(key, bytes);
  if (!held) bytesHeld += bytes.length;
  for (const [oldest, { length }] of blocks) {
    if (bytesHeld <= MOST_BYTES_HELD) break;
    blocks.delete(oldest);
    bytesHeld -= length;
  }
  return bytes;
}

/** Returns the reason if it fails. */
export function readInto(file, offset, buffer) {
  const { address, size } = blobs[file];
  const isWhole = size <= SMALL_FILE_BYTES && (buffer.length > BLOCK_BYTES || blocks.has(keyOf(file, 0, SMALL_FILE_BYTES)));
  const length = address ? REMOTE_BLOCK_BYTES : isWhole ? SMALL_FILE_BYTES : BLOCK_BYTES;
  try {
    if (!address && buffer.length > length) return void buffer.set(read(file, offset, offset + buffer.length));
    for (let done = 0; done < buffer.length; ) {
      const start = (offset + done) % length;
      const part = block(file, offset + done - start, length).subarray(start, start + buffer.length - done);
      if (part.length === 0) return "the file has been cut short";
      buffer.set(part, done);
      done += part.length;
    }
  } catch (error) {
    return address ? error.message : `the browser cannot read it, perhaps because it was moved or changed (${error.name})`;
  }
}

function fileAt(address) {
  let { blob, miss } = get(address);
  if (blob && isStandIn(address, new FileReaderSync().readAsText(blob.slice(0, HEAD_BYTES)))) {
    miss = { address, cause: STAND_IN, isAbsent: true };
  }
  if (miss) postMessage({ miss });
  return miss ?? { file: blobs.push(blob) - 1 };
}

/** The number of the file at `path` below the game's address, if the server has one. */
export function fetchBeside(path) {
  if (!origin) return undefined;
  const folder = new URL(".", origin).href;
  // Games were written for discs and servers that ignored letter case. A copy of a disc is all in capitals.
  const guess = /[a-z]/.test(nameAt(origin)) ? path.toLowerCase() : path.toUpperCase();
  for (const spelling of [path, guess]) {
    const address = new URL(spelling.split("/").map(encodeURIComponent).join("/"), folder).href;
    if (!address.startsWith(folder)) return undefined;
    if (!answers.has(address)) answers.set(address, fileAt(address));
    const { file, isAbsent } = answers.get(address);
    if (!isAbsent) return file;
  }
  return undefined;
}
