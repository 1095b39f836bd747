// Servers that are slow, that lack a file or that answer oddly; and the package that a site's owner installs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { archiveOf, serve } from "./archive.js";
import { corpus, demoFolder, launch, needsCorpus, playFor, player, scratch, screenshot, site, tick, until } from "./harness.js";

const browser = await launch();
after(browser.close);
const embed = archiveOf(browser);

const MOVIE = readFileSync(join(demoFolder("director"), "MOONGLAS.DIR"));
const element = (src, more = "") => `<greenroom-player src="${src}" ${more}></greenroom-player>
  <script>failures = []; document.querySelector("greenroom-player").addEventListener("failed", ({ detail }) => failures.push(detail))</script>`;
const failure = async (page, text) => until(async () => (await page.evaluate(() => window.failures)).some((message) => text.test(message)));
const MATCHMAKER = "games/candystand/matchmaker/csmmmain.dcr";

const MISHAPS = [
  [/game.dcr: the server answered 404/, (response) => response.writeHead(404).end()],
  [/game.dcr: the server answered with a web page/, (response) => response.end("\n<!DOCTYPE html><title>Welcome</title>")],
  [/game.dcr: nothing has come for 3 seconds/, (response) => response.writeHead(200, { "Content-Length": 100 }).write("RIFX")],
  [/game.dcr: the line was cut/, (response) => response.writeHead(200, { "Content-Length": 100 }).write("RIFX", () => setTimeout(() => response.destroy(), 500))],
];

test("each way in which src can fail is named, and can be tried again", () => {
  let answer = MISHAPS[0][1];
  const visit = async (page) => {
    for (const [index, [message]] of MISHAPS.entries()) {
      await failure(page, message);
      await page.getByText(message).waitFor();
      answer = MISHAPS[index + 1]?.[1] ?? ((response) => response.end(MOVIE));
      await page.getByText("Try again").click();
    }
    await playFor(page, 5);
    await player(page).evaluate((player) => player.setAttribute("src", ""));
    await failure(page, /src is empty/);
  };
  return embed(element("game.dcr", 'timeout="3"'), visit, { intercept: (name, response) => name === "game.dcr" && (answer(response), true) });
});

test("a player without its style sheet, or its module, says so", async () => {
  for (const [absent, message] of [["player.css", /player.css did not load/], ["greenroom_web_bg.wasm", /did not load from .*wasm/]]) {
    const options = { head: '<script type="module" src="greenroom-player.js"></script>', intercept: (name, response) => name === absent && response.writeHead(404).end() };
    await embed(element("demos/director/MOONGLAS.DIR"), (page) => Promise.all([failure(page, message), page.getByText(message).waitFor()]), options);
  }
});

test("a cast that is slow is named while it comes, is late in the end, and then plays", needsCorpus, () => {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  const visit = async (page) => {
    await page.getByText("Fetching pieces.cct").waitFor();
    await screenshot(page, "fetching");
    await failure(page, /pieces.cct has not come in 3 seconds/);
    await page.getByText("Try again").waitFor();
    resolve();
    await playFor(page, 30);
    assert.equal(await page.getByRole("alert").count(), 0);
  };
  return embed(element(MATCHMAKER, 'timeout="3"'), visit, { intercept: (name) => name === "pieces.cct" && promise });
});

test("a cast that is refused or absent is named with its address, beside where src has led", needsCorpus, () => {
  let status = 503;
  const intercept = (name, response, { url }) => {
    if (url === "/moved/game") return response.writeHead(302, { Location: `/${MATCHMAKER}` }).end();
    return name === "pieces.cct" && status && response.writeHead(status).end();
  };
  const visit = async (page) => {
    for (const next of [404, undefined]) {
      await page.getByText(new RegExp(`/games/candystand/matchmaker/pieces.cct.* answered ${status}`)).waitFor();
      await screenshot(page, `cast-${status}`);
      status = next;
      await page.getByText("Try again").click();
    }
    await playFor(page, 90);
    assert.deepEqual((await player(page).evaluate((player) => player.wants())).files, []);
  };
  return embed(element("moved/game"), visit, { intercept });
});

test("no game asks twice for anything, or for more than 50 files that are not there", needsCorpus, async (context) => {
  const rows = readFileSync(join(corpus, "director/titles.tsv"), "utf8").split("\n").map((row) => row.split("\t"));
  const games = rows.filter(([folder, start]) => folder.startsWith("web/") && start?.endsWith(".dcr")).map(([folder, start]) => `${folder}/${start}`);
  const failed = [];
  await embed("<greenroom-player></greenroom-player>", async (page, asked, absent) => {
    for (const game of games) {
      asked.length = absent.length = 0;
      await player(page).evaluate(async (player, src) => {
        const { fromAddress } = await import(new URL("player/sources.js", document.querySelector("script").src));
        await player.open(fromAddress(src), { paused: true });
        await player.run("ticks 120", { traced: false });
      }, `games/${game}`);
      assert.deepEqual(asked, [...new Set(asked)]);
      assert.ok(absent.length <= 50, `${game}: ${absent}`);
      if (absent.length > 0) failed.push(`${game} ${absent.length}`);
    }
  });
  context.diagnostic(`failed requests of ${games.length} games: ${failed.join(", ")}`);
  assert.ok(failed.length < games.length / 2);
});

test("a large zip is read by ranges", () => {
  const folder = join(scratch, "large");
  cpSync(demoFolder("daggerfall"), folder, { recursive: true });
  writeFileSync(join(folder, "FILLING.BIN"), randomBytes(40 << 20));
  execFileSync("zip", ["-qr0", "large.zip", "large"], { cwd: scratch });
  const zip = readFileSync(join(scratch, "large.zip"));
  let sent = 0;
  const intercept = (_, response, { headers }) => {
    const [first, last] = headers.range?.match(/\d+/g).map(Number) ?? [];
    // The whole never comes.
    if (!headers.range) return response.writeHead(200, { "Accept-Ranges": "bytes", "Content-Length": zip.length }).flushHeaders(), true;
    sent += last + 1 - first;
    return response.writeHead(206, { "Content-Range": `bytes ${first}-${last}/${zip.length}` }).end(zip.subarray(first, last + 1));
  };
  return embed(element("large.zip"), async (page) => (await playFor(page, 5), assert.ok(sent < zip.length / 4, `${sent}`)), { intercept });
});

test("a worker that stops answering is noticed, and play goes on from its last save", () =>
  embed(element("demos/director/MOONGLAS.DIR", 'timeout="3"'), async (page) => {
    await playFor(page, 200);
    await page.workers()[0].evaluate(() => void setTimeout(() => { for (;;); }));
    await failure(page, /has not answered for 3 seconds/);
    const reached = await tick(page);
    await page.getByText("Try again").click();
    await page.getByText("Continuing from").waitFor();
    await until(async () => (await tick(page)) > reached);
  }));

test("the npm package plays in a new project", async () => {
  const project = join(scratch, "project");
  mkdirSync(project);
  const npm = (...words) => execFileSync("npm", [...words, "--offline", "--silent"], { cwd: project, encoding: "utf8" }).trim();
  npm("init", "--yes");
  npm("install", `./${npm("pack", site)}`);
  const installed = "node_modules/greenroom-player";
  assert.match(readFileSync(join(project, installed, "greenroom-player.d.ts"), "utf8"), /HTMLElementTagNameMap/);
  writeFileSync(join(project, "game.dir"), MOVIE);
  writeFileSync(join(project, "index.html"), `<script type="module" src="${installed}/greenroom-player.js"></script>${element("game.dir")}`);
  await browser.visit(`${await serve((path) => readFile(join(project, path)))}/index.html`, (page) => playFor(page, 5));
});
