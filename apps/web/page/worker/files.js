// The game's files, as the module reads them: at once, and a range at a time. Only a worker may do that.

const BLOCK_BYTES = 64 << 10;
const MOST_BLOCKS = 512;

let blobs = [];
/** The address of the folder that linked files come from, if there is one. */
let folder;
/** Least recently used first. */
const blocks = new Map();

export function setFiles(files, beside) {
  blobs = files;
  folder = beside;
  blocks.clear();
}

export const sizeOf = (file) => blobs[file].size;

const read = (file, start, end) =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blobs[file].slice(start, end)));

function block(file, index) {
  const key = `${file}/${index}`;
  const bytes = blocks.get(key) ?? read(file, index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
  blocks.delete(key);
  blocks.set(key, bytes);
  if (blocks.size > MOST_BLOCKS) blocks.delete(blocks.keys().next().value);
  return bytes;
}

/** Returns the reason if it fails. */
export function readInto(file, offset, buffer) {
  try {
    if (buffer.length > BLOCK_BYTES) return void buffer.set(read(file, offset, offset + buffer.length));
    for (let done = 0; done < buffer.length; ) {
      const start = (offset + done) % BLOCK_BYTES;
      const part = block(file, Math.floor((offset + done) / BLOCK_BYTES)).subarray(start, start + buffer.length - done);
      if (part.length === 0) return "the file has been cut short";
      buffer.set(part, done);
      done += part.length;
    }
  } catch (error) {
    return `the browser cannot read it, perhaps because it was moved or changed (${error.name})`;
  }
}

/** The number of the file at `path` below the game's address, if the server has one. */
export function fetchBeside(path) {
  if (!folder) return undefined;
  // Games were written for discs and servers that ignored letter case.
  for (const spelling of new Set([path, path.toLowerCase(), path.toUpperCase()])) {
    const address = new URL(spelling.split("/").map(encodeURIComponent).join("/"), folder).href;
    if (!address.startsWith(folder)) return undefined;
    const request = new XMLHttpRequest();
    try {
      request.open("GET", address, false);
      request.responseType = "blob";
      request.send();
    } catch {
      continue;
    }
    // Some servers answer every address, or a folder's, with a page.
    const isStandIn = request.response?.type.startsWith("text/html") && !/\.html?$/i.test(path);
    if (request.status === 200 && !isStandIn) return blobs.push(request.response) - 1;
  }
  return undefined;
}
