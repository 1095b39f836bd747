// Where a game's files come from. A source is `{ files: [{ path, blob }], beside }`.

/** `progress(bytes, total)` hears of each piece. */
export async function fetchBlob(address, progress, signal) {
  const response = await fetch(address, { signal }).catch((error) => {
    throw signal.aborted ? error : new Error(`${address} cannot be reached, or does not allow this page to read it`);
  });
  if (!response.ok) throw new Error(`${address}: the server answered ${response.status}`);
  const total = Number(response.headers.get("Content-Length"));
  const counter = new TransformStream({
    transform(piece, next) {
      progress(piece.length, total);
      next.enqueue(piece);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/** One file, whose links are looked for beside it. */
export const fromAddress = (src) => async (progress, signal) => {
  const address = new URL(src, document.baseURI);
  let fetched = 0;
  const blob = await fetchBlob(address, (bytes, total) => progress((fetched += bytes) / total), signal);
  const isWeb = /^https?:$/.test(address.protocol);
  const name = isWeb ? address.pathname.split("/").pop() : "";
  return { files: [{ path: unescaped(name) || "game", blob }], beside: isWeb ? new URL(".", address).href : undefined };
};

function unescaped(name) {
  try {
    return decodeURIComponent(name).replaceAll("/", "_");
  } catch {
    return name;
  }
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
