// The browser against the desktop, for every demo.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  corpus, demoFolder, demos, differingPixels, drop, greenroom, launch, needsCorpus, pause, playFor, player, scratch, screenshot, tourFile,
} from "./harness.js";

const browser = await launch();
after(browser.close);

const RESUMED_TICKS = 90;
const linesOf = (text) => text.trimEnd().split("\n");

function assertSameLines(actual, expected) {
  expected.forEach((line, index) => assert.equal(actual[index], line));
  assert.equal(actual.length, expected.length);
}

/** The tour up to a tick. */
const cutAt = (tour, last) => [...linesOf(tour).filter((line) => !(parseInt(line.replace("ticks", ""), 10) > last)), `ticks ${last}`].join("\n");

for (const { engine, title } of demos) {
  test(`${title} plays, with the desktop's pictures, trace and saves`, () =>
    browser.visit("", async (page) => {
      const [game, tour] = [demoFolder(engine), readFileSync(tourFile(engine), "utf8")];
      const file = (name) => join(scratch, `${engine}-${name}`);
      const desktop = (...options) => greenroom("run", game, "--input", tourFile(engine), ...options);
      const inBrowser = (script, options) =>
        player(page).evaluate(async (player, [script, { save, traced }]) => {
          const run = await player.run(script, { save, traced });
          return traced === false ? { save: run.save } : { trace: run.trace };
        }, [script, options]);

      await page.getByRole("listitem").filter({ hasText: title }).getByText("Watch the tour").click();
      await playFor(page, 40);
      const shown = await pause(page);
      await desktop("--ticks", shown, "--no-draw", "--png", file("shown.png"));
      assert.equal(await page.locator("#title").textContent(), title);
      assert.equal(await differingPixels(page, file("shown.png")), 0);
      await screenshot(page, engine);

      const [{ trace }] = await Promise.all([inBrowser(tour, {}), desktop("--trace", file("whole.jsonl"))]);
      const whole = linesOf(readFileSync(file("whole.jsonl"), "utf8"));
      assertSameLines(linesOf(trace), whole);

      const saved = Math.floor(whole.length / 8);
      const rest = whole.slice(saved + 1, saved + 1 + RESUMED_TICKS);
      assert.equal(rest.length, RESUMED_TICKS);
      await desktop("--ticks", saved, "--no-draw", "--save", file("desktop.sav"));
      const resumed = await inBrowser(cutAt(tour, saved + RESUMED_TICKS), { save: new Uint8Array(readFileSync(file("desktop.sav"))) });
      assertSameLines(linesOf(resumed.trace).slice(1), rest);

      writeFileSync(file("browser.sav"), Buffer.from((await inBrowser(cutAt(tour, saved), { traced: false })).save));
      await desktop("--load", file("browser.sav"), "--ticks", saved + RESUMED_TICKS, "--trace", file("rest.jsonl"));
      assertSameLines(linesOf(readFileSync(file("rest.jsonl"), "utf8")).slice(1), rest);
    }));
}

for (const [what, folder, input, ticks] of [["Flash", "lions-abcow", "lions-abcow", 800], ["3D and Havok", "castle-conquest", "castle-conquest", 460]]) {
  test(`a published game with ${what} gives the desktop's trace`, needsCorpus, () =>
    browser.visit("", async (page) => {
      const [game, cut, trace] = [join(corpus, "director/web", folder), join(scratch, `${folder}.txt`), join(scratch, `${folder}.jsonl`)];
      const lines = readFileSync(join(import.meta.dirname, `../../../crates/player/tests/games/inputs/${input}.txt`), "utf8").split("\n");
      const script = [...lines.filter((line) => parseInt(line) <= ticks), `ticks ${ticks}`].join("\n");
      writeFileSync(cut, script);
      await page.locator("#demos h3").first().waitFor();
      await drop(page, game);
      await playFor(page, 1);
      await pause(page);
      const [ours] = await Promise.all([player(page).evaluate((player, script) => player.run(script), script), greenroom("run", game, "--input", cut, "--trace", trace)]);
      const desktops = readFileSync(trace, "utf8").split("\n");
      assert.equal(ours.trace.split("\n").findIndex((line, index) => line !== desktops[index]), -1);
      assert.equal(ours.trace.split("\n").length, desktops.length);
    }));
}
