// For `cargo xtask bench`, as JSON: each tour's time in the browser against the desktop's, and the size of what a visitor fetches.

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

const tours = [];
for (const { engine } of demos) {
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
  tours.push([engine, inBrowser, desktop]);
}
await browser.close();

const paths = readdirSync(site, { recursive: true }).filter((path) => !path.startsWith("demos") && statSync(join(site, path)).isFile());
const gzipped = paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0) / 1e6;
console.log(JSON.stringify({ tours, gzipped }));
