// Someone else's site, at another origin than the player's, with a server that can be made to misbehave.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

import { corpus, site } from "./harness.js";

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".html": "text/html", ".svg": "image/svg+xml" };

/** `answer(path, response, request)` gives a body, unless it has seen to the response itself. */
export async function serve(answer) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url.split("?")[0]);
    response.setHeader("Access-Control-Allow-Origin", "*");
    const body = await answer(path, response, request).catch(() => void response.writeHead(404).end());
    if (body) response.writeHead(200, { "Content-Type": TYPES[extname(path.replace(/\/$/, "/index.html"))] ?? "application/octet-stream" }).end(body);
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export const players = await serve((path) => readFile(join(site, path)));

/**
 * Gives a function that runs `use(page, asked, absent)` on a page that holds `body`. Director's corpus lies under /games.
 * `intercept(name, response, request)` gives something if it takes a request over.
 */
export const archiveOf = (browser) => async (body, use, options = {}) => {
  const { intercept, device, head = `<script type="module" src="${players}/greenroom-player.js"></script>` } = options;
  const [asked, absent] = [[], []];
  const archive = await serve(async (path, response, request) => {
    if (path === "/") return `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">${head}<h1>An archive</h1>${body}`;
    asked.push(path);
    if (await intercept?.(basename(path), response, request)) return undefined;
    const file = path.startsWith("/games/") ? join(corpus, "director", path.replace("/games", "")) : join(site, path);
    const bytes = await readFile(file).catch((error) => (absent.push(path), Promise.reject(error)));
    return path.endsWith(".html") ? head + bytes : bytes;
  });
  await browser.visit(archive, (page) => use(page, asked, absent), device);
};
