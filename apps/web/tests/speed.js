// `npm run bench`: each tour's time in the browser against the desktop's, and the size of what a visitor fetches.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { demoFolder, demos, greenroom, launch, pause, playFor, player, site, tourFile } from "./harness.js";

const ROUNDS = 2;
const browser = await launch();

/** Seconds of CPU that this process's finished children have taken. Linux counts in hundredths. */
const childrenTime = () => readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15).reduce((sum, part) => sum + part / 100, 0);

/** CPU time, since other work on the machine stretches the clock's. The least of some rounds. */
async function timed(clock, work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = await clock();
    await work();
    times.push((await clock()) - start);
  }
  return Math.min(...times);
}

for (const { engine, title } of demos) {
  const desktop = await timed(childrenTime, () => greenroom("run", demoFolder(engine), "--input", tourFile(engine)));
  const inBrowser = await browser.visit(`#demo=${engine}`, async (page) => {
    await playFor(page, 1);
    await pause(page);
    const tools = await page.context().browser().newBrowserCDPSession();
    const clock = async () => (await tools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    const tour = readFileSync(tourFile(engine), "utf8");
    // No frames, so that the page's own idling is not counted.
    await page.evaluate(() => void (window.requestAnimationFrame = () => {}));
    return timed(clock, () => player(page).evaluate(async (player, tour) => void (await player.run(tour, { traced: false })), tour));
  });
  console.log(`${title}: browser ${inBrowser.toFixed(2)} s, desktop ${desktop.toFixed(2)} s, ratio ${(inBrowser / desktop).toFixed(2)}`);
}
await browser.close();

const paths = readdirSync(site, { recursive: true }).filter((path) => !path.startsWith("demos") && statSync(join(site, path)).isFile());
const files = paths.map((path) => readFileSync(join(site, path)));
for (const [name, pack] of [["As it is", (bytes) => bytes], ["gzip", gzipSync]]) {
  console.log(`${name}: ${(files.reduce((sum, bytes) => sum + pack(bytes).length, 0) / 1e6).toFixed(2)} MB without the demos`);
}
