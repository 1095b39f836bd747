// One script and one element, on an archive's own page at another origin.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";

import { corpus, differingPixels, greenroom, launch, needsCorpus, pause, playFor, scratch, screenshot, site, until } from "./harness.js";

const browser = await launch();
after(browser.close);

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** `answer(path)` gives a body and its type. */
async function serve(answer) {
  const server = createServer(async ({ url }, response) => {
    const [body, type] = await answer(decodeURIComponent(url)).catch(() => []);
    response.writeHead(body ? 200 : 404, { "Access-Control-Allow-Origin": "*", "Content-Type": type ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const players = await serve(async (path) => [await readFile(join(site, path)), TYPES[extname(path)]]);

/** Runs `use(page, asked)` on a page that holds `element`, with Director's corpus under /games. */
async function embed(element, use, withheld = new Set()) {
  const asked = [];
  const page = `<!doctype html><link rel="icon" href="data:,"><h1>An archive</h1>
    <script type="module" src="${players}/greenroom-player.js"></script>${element}`;
  const archive = await serve(async (path) => {
    if (path === "/") return [page, "text/html"];
    asked.push(path);
    if (withheld.has(path.split("/").pop())) return [];
    return [await readFile(join(corpus, "director", path.replace("/games", "")))];
  });
  await browser.visit(archive, (page) => use(page, asked));
}

test("an embedded movie gets its shared cast and the next movie from beside its address, and asks nowhere else", needsCorpus, () =>
  embed('<greenroom-player src="games/mylk/MYLK.DXR"></greenroom-player>', async (page, asked) => {
    await playFor(page, 60);
    const png = join(scratch, "embedded.png");
    await greenroom("run", join(corpus, "director/mylk/MYLK.DXR"), "--ticks", await pause(page), "--png", png);
    assert.equal(await differingPixels(page, png), 0);
    await screenshot(page, "embedded");
    for (const name of ["SHARED.DXR", "MMAGER.DXR"]) assert.ok(asked.includes(`/games/mylk/${name}`), `${asked}`);

    const elsewhere = ["../spaced-penguin/spaced_penguin.dcr", "%2e%2e/LICENSE", `${players}/index.html`, "/LICENSE"];
    const script = elsewhere.map((path, index) => `${index + 1} eval go to movie "${path}"`).join("\n");
    const before = asked.length;
    await page.locator("greenroom-player").evaluate((player, script) => player.run(`${script}\nticks 10`), script);
    assert.ok(asked.length > before);
    assert.deepEqual(asked.filter((path) => !path.startsWith("/games/mylk/") || path.includes("/../")), []);
  }));

test("an address with no game is explained", () =>
  embed('<greenroom-player src="games/gone.dcr"></greenroom-player>', (page) => page.getByText("the server answered 404").waitFor()));

const matchmaker = (id, sw1) => `<greenroom-player id="${id}" src="games/candystand/matchmaker/csmmmain.dcr" style="width: 300px">
  <param name="sw1" value="${sw1}"><param name="sw2" value="CopyrightSkyworks"></greenroom-player>`;
const tickOf = (page, id) => page.locator(`#${id}`).evaluate((player) => player.tick);

test("of several players on a page, the one that was played is continued, and other parameters are another game", needsCorpus, () =>
  embed(matchmaker("played", 1) + matchmaker("idle", 1) + matchmaker("other", 2), async (page) => {
    const stopAt = async (id, last) => {
      await until(async () => (await tickOf(page, id)) >= last);
      return page.locator(`#${id}`).evaluate(async (player) => ((player.paused = true), await player.state(), player.tick));
    };
    const other = await stopAt("other", 60);
    await page.locator("#played").evaluate((player) => player.focus());
    await page.keyboard.press("x");
    const played = await stopAt("played", Math.max(other, await tickOf(page, "played")) + 70);
    await stopAt("idle", played + 70);
    await page.reload();
    for (const [id, last] of Object.entries({ played, idle: played, other })) {
      const seconds = (await page.locator(`#${id}`).getByText("Continuing from").textContent()).match(/\d+$/)[0];
      assert.equal(Number(seconds), Math.floor(last / 60) % 60, id);
    }
  }));

test("a load that lacked a cast is not continued once the cast is there", needsCorpus, () => {
  const withheld = new Set(["pieces.cct"]);
  const visit = async (page) => {
    await playFor(page, 90);
    await pause(page);
    withheld.clear();
    await page.reload();
    await page.getByText("made without pieces.cct").waitFor();
  };
  return embed(matchmaker("only", 1), visit, withheld);
});
