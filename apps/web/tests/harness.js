// The built site, served on loopback, in headless Chromium; and the desktop's program to compare it with.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

const { env } = process;
const workspace = resolve(import.meta.dirname, "../../..");
const target = resolve(workspace, env.CARGO_TARGET_DIR ?? "target");
const program = resolve(workspace, env.GREENROOM_PROGRAM ?? join(target, "debug/greenroom"));

export const site = join(target, "site");
export const demos = JSON.parse(readFileSync(join(site, "demos/index.json")));
export const demoFolder = (engine) => join(site, "demos", engine);
export const tourFile = (engine) => `${demoFolder(engine)}.txt`;

export const corpus = resolve(workspace, env.GREENROOM_CORPUS ?? "../shared/corpus");
export const needsCorpus = { skip: !existsSync(corpus) && env.GREENROOM_REQUIRE_CORPUS !== "1" && "no corpus" };

export const scratch = mkdtempSync(join(tmpdir(), "greenroom-site-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const greenroom = (...words) => promisify(execFile)(program, words.map(String), { maxBuffer: 1 << 26 });

export const DESKTOP = { viewport: { width: 1000, height: 640 } };
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export const CHROMIUM = {
  executablePath: env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
};

export async function launch() {
  const server = spawn(join(target, "xtask/xtask"), ["serve", "--port", "0", "--site", site], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  const browser = await chromium.launch(CHROMIUM);
  return {
    address,
    /** Runs `use` on a page with nothing stored. Anything that the page throws fails it. */
    async visit(path, use, device = DESKTOP) {
      const context = await browser.newContext({ serviceWorkers: "block", ...device });
      context.setDefaultTimeout(120_000);
      try {
        const page = await context.newPage();
        const thrown = new Promise((_, reject) => page.on("pageerror", reject));
        return await Promise.race([thrown, page.goto(new URL(path, address).href).then(() => use(page))]);
      } finally {
        await context.close();
      }
    },
    async close() {
      await browser.close();
      server.kill();
    },
  };
}

export const player = (page) => page.locator("greenroom-player");
export const tool = (page, name) => page.getByRole("toolbar").getByRole("button", { name, exact: true });
export const tick = (page) => player(page).evaluate((player) => player.tick ?? 0);
export const state = (page) => player(page).evaluate((player) => player.state());

/** The tick of each save in the database. */
export const savedTicks = (page) =>
  page.evaluate(async () => {
    const saves = await (await import("./player/storage.js")).saves.all();
    const tickIn = ({ bytes }) => {
      const at = String.fromCharCode(...bytes.subarray(0, 400)).indexOf("dtick") + 5;
      // A whole number in CBOR.
      const length = bytes[at] < 24 ? 0 : 1 << (bytes[at] - 24);
      return length ? bytes.subarray(at + 1, at + 1 + length).reduce((sum, byte) => sum * 256 + byte) : bytes[at];
    };
    return saves.map(tickIn);
  });

export async function until(holds) {
  for (let tries = 0; tries < 2400; tries++) {
    if (await holds()) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`never held: ${holds}`);
}

export async function playFor(page, ticks) {
  const last = (await tick(page)) + ticks;
  await until(async () => (await tick(page)) >= last);
}

/** Gives the tick at which the game stands. */
export async function pause(page) {
  await player(page).evaluate((player) => ((player.paused = true), player.state()));
  return tick(page);
}

/** Gives a function that gives each tick's input since, as a worker was sent it. */
export async function overhear(page) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    window.ticks = [];
    Worker.prototype.postMessage = function (message) {
      if (message.call === "step") window.ticks.push(...message.values[0]);
      postMessage.call(this, message);
    };
  });
  return () => page.evaluate(() => window.ticks);
}

/** Input reaches the worker some time after the device's event. */
export const hearsInTheEnd = (heard, lines) => until(async () => lines.test((await heard()).join("")));

/** Parts of an element's width and height, as a place on the page. */
export async function placeIn(locator, across, down) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width * across, y: y + height * down };
}

/** How many pixels of the canvas differ from a PNG file's. */
export function differingPixels(page, png) {
  return page.locator("canvas.picture").evaluate(async (canvas, bytes) => {
    const expected = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]));
    const [shown, wanted] = [canvas, expected].map((picture) => {
      const context = new OffscreenCanvas(expected.width, expected.height).getContext("2d");
      context.imageSmoothingEnabled = false;
      context.drawImage(picture, 0, 0, expected.width, expected.height);
      return new Uint32Array(context.getImageData(0, 0, expected.width, expected.height).data.buffer);
    });
    return shown.filter((pixel, index) => pixel !== wanted[index]).length;
  }, readFileSync(png).toString("base64"));
}

/** Drops real files and folders, as a file manager does. */
export async function drop(page, ...files) {
  const tools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await tools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/** Kept only if GREENROOM_SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (!env.GREENROOM_SCREENSHOTS) return;
  mkdirSync(env.GREENROOM_SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(env.GREENROOM_SCREENSHOTS, `${name}.png`), fullPage: !(await page.locator("#theatre").isVisible()) });
}
