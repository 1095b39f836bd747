// The site as a visitor uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync, cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  corpus, demoFolder, demos, differingPixels, drop, greenroom, launch, needsCorpus, pause, playFor, player, savedTicks, scratch,
  screenshot, state, tick, tool, until,
} from "./harness.js";

const browser = await launch();
after(browser.close);

const MOVIE = join(demoFolder("director"), "MOONGLAS.DIR");

const shelved = (page) =>
  page.evaluate(async () => {
    const sources = await (await import("./player/storage.js")).gameFiles.all();
    return sources.map(({ files, parameters }) => ({ files: files.length, parameters }));
  });

test("the lobby shows every demo with its picture", () =>
  browser.visit("", async (page) => {
    await page.locator("#demos h3").first().waitFor();
    assert.deepEqual(await page.locator("#demos h3").allTextContents(), demos.map(({ title }) => title));
    await until(() => page.locator("#demos img").evaluateAll((pictures) => pictures.every((one) => one.naturalWidth > 0)));
    await screenshot(page, "lobby");
  }));

test("keys play, sound reaches the output, and rewinding undoes the walk", () =>
  browser.visit("", async (page) => {
    await page.evaluate(() => {
      const { connect } = GainNode.prototype;
      GainNode.prototype.connect = function (output) {
        const [tap, samples] = [new AnalyserNode(this.context, { fftSize: 32768 }), new Float32Array(32768)];
        if (output === this.context.destination) connect.call(this, tap).connect(output);
        setInterval(() => (tap.getFloatTimeDomainData(samples), (window.heard ||= samples.some(Boolean))), 100);
      };
      location.hash = "demo=nspace";
    });
    await playFor(page, 40);
    await page.keyboard.down("ArrowUp");
    await page.keyboard.press("Space");
    await playFor(page, 40);
    await page.keyboard.up("ArrowUp");
    await until(() => page.evaluate(() => window.heard));
    const idle = async (ticks) => {
      await greenroom("run", demoFolder("nspace"), "--ticks", ticks, "--no-draw", "--png", join(scratch, "idle.png"));
      return differingPixels(page, join(scratch, "idle.png"));
    };
    assert.ok((await idle(await pause(page))) > 1000);
    await page.keyboard.down("F6");
    await page.getByText("As far back as it goes").waitFor();
    await page.keyboard.up("F6");
    await page.keyboard.press("F10");
    await page.getByText("Paused at tick 1", { exact: true }).waitFor();
    assert.equal(await idle(1), 0);
  }));

test("saves outlive a reload, open on the desktop, and are not lost to a failed write", () =>
  browser.visit("#demo=director", async (page) => {
    await playFor(page, 30);
    const [saved, before] = [await pause(page), await state(page)];
    await page.keyboard.press("F5");
    await page.getByText("Saved", { exact: true }).waitFor();
    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...values) {
        const request = put.apply(this, values);
        request.addEventListener("success", () => this.transaction.abort());
        return request;
      };
    });
    await page.keyboard.press("F10");
    await until(async () => (await tick(page)) === saved + 1);
    await page.keyboard.press("F5");
    await page.getByText("Not saved").waitFor();

    await page.reload();
    await page.getByText("Continuing from").waitFor();
    await playFor(page, 5);
    assert.ok((await pause(page)) > saved);
    await page.keyboard.press("F8");
    await page.getByText("Loaded", { exact: true }).waitFor();
    assert.deepEqual([await tick(page), await state(page)], [saved, before]);

    await tool(page, "Saves").click();
    const exported = page.waitForEvent("download");
    await page.locator("[data-slot=quick]").getByText("Export").click();
    await screenshot(page, "saves");
    const [save, later, png] = ["out.sav", "later.sav", "later.png"].map((name) => join(scratch, name));
    await (await exported).saveAs(save);
    await greenroom("run", "demo:director", "--load", save, "--ticks", saved + 500, "--no-draw", "--save", later, "--png", png);
    await drop(page, later);
    await until(async () => (await tick(page)) === saved + 500);
    assert.equal(await differingPixels(page, png), 0);

    writeFileSync(save, readFileSync(later).subarray(0, 100));
    await drop(page, save);
    await page.getByText("the save fails its checksum").waitFor();
    assert.equal(await tick(page), saved + 500);
  }));

test("a dropped folder plays without a request, and is still there after a reload", needsCorpus, () =>
  browser.visit("", async (page) => {
    const [game, png, trace] = [join(corpus, "director/mylk"), join(scratch, "mylk.png"), join(scratch, "mylk.jsonl")];
    await page.locator("#demos h3").first().waitFor();
    const requests = [];
    page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    await drop(page, game);
    await playFor(page, 60);
    const shown = await pause(page);
    await greenroom("run", game, "--ticks", shown, "--png", png, "--trace", trace);
    assert.deepEqual(await state(page), JSON.parse(readFileSync(trace, "utf8").trimEnd().split("\n").pop()).state);
    assert.equal(await differingPixels(page, png), 0);
    await screenshot(page, "dropped");
    assert.deepEqual(requests.filter((line) => !new RegExp(`^GET (blob:|${browser.address}(worker|player|demos|site)/)`).test(line)), []);

    await until(async () => (await savedTicks(page)).includes(shown));
    await page.reload();
    await page.getByText("Continuing from").waitFor();
    assert.ok((await tick(page)) >= shown);
    await page.getByText("‹ Greenroom").click();
    await page.locator("#yours").getByText("Continue").waitFor();
    await screenshot(page, "your-games");
    await page.getByText("Remove").click();
    await page.locator("#yours").waitFor({ state: "hidden" });
  }));

test("a zip plays, and a file that is no game is explained", () =>
  browser.visit("", async (page) => {
    const [zip, letter] = [join(scratch, "game.zip"), join(scratch, "letter.txt")];
    execFileSync("zip", ["-qr", zip, "daggerfall"], { cwd: join(demoFolder("daggerfall"), "..") });
    writeFileSync(letter, "Dear Sir");
    await page.locator("#files").setInputFiles(letter);
    await page.getByText("letter.txt: unsupported: not a file of a known engine").waitFor();
    await drop(page, zip);
    await playFor(page, 5);
    assert.equal(await page.locator("#engine").textContent(), "Daggerfall");
    await tool(page, "Controls").click();
    await page.getByText("Strike, force a lock").last().waitFor();
    await screenshot(page, "controls");
    await tool(page, "Starts").click();
    await page.getByRole("searchbox").fill("block");
    await screenshot(page, "starts");
    const before = await state(page);
    await page.locator("ul.starts button").last().click();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    assert.notDeepEqual((await state(page)).dungeon, before.dungeon);
    await tool(page, "Full screen").click();
    await until(() => page.evaluate(() => document.fullscreenElement?.localName === "greenroom-player"));
  }));

test("a name that looks like markup stays text", () =>
  browser.visit("", async (page) => {
    const name = "<img id=made src=x><b>&amp;";
    const [movie, junk] = [join(scratch, `${name}.dir`), join(scratch, `${name}.txt`)];
    copyFileSync(MOVIE, movie);
    writeFileSync(junk, "junk");
    await drop(page, junk);
    await page.getByText(`${name}.txt: unsupported`).waitFor();
    await drop(page, movie);
    await playFor(page, 5);
    assert.equal(await page.locator("#title").textContent(), name);
    await page.getByText("‹ Greenroom").click();
    assert.equal(await page.locator("#yours h3").textContent(), name);
    assert.equal(await page.locator("#made").count(), 0);
  }));

test("what is no game is answered, and leaves a running game alone", () =>
  browser.visit("", async (page) => {
    const [empty, save, letter] = ["empty", "lone.sav", "stray.txt"].map((name) => join(scratch, name));
    mkdirSync(empty);
    writeFileSync(letter, "Dear Sir");
    await greenroom("run", "demo:director", "--ticks", 1, "--save", save);
    await page.locator("#demos h3").first().waitFor();
    await drop(page, empty);
    await page.getByText("That folder has no files").waitFor();
    await drop(page, save);
    await page.getByText("lone.sav is a save").waitFor();
    await drop(page, MOVIE);
    await playFor(page, 5);
    await drop(page, letter);
    await page.getByText("stray.txt: unsupported").waitFor();
    await playFor(page, 5);
  }));

test("a file that comes alone asks for the rest, which is remembered", needsCorpus, () =>
  browser.visit("", async (page) => {
    const folder = join(corpus, "director/candystand/matchmaker");
    await page.locator("#demos h3").first().waitFor();
    await drop(page, join(folder, "csmmmain.dcr"));
    await page.getByText(/pieces\.c/).waitFor();
    await screenshot(page, "lacks-files");
    const others = readdirSync(folder).filter((name) => name !== "csmmmain.dcr");
    await page.locator(".notice input[multiple]").setInputFiles(others.map((name) => join(folder, name)));
    await until(async () => (await shelved(page)).some(({ files }) => files === others.length + 1));
    await page.reload();
    await playFor(page, 90);
    assert.deepEqual((await player(page).evaluate((player) => player.wants())).content, []);
    assert.equal((await shelved(page)).length, 1);
  }));

test("a game that quits for want of a parameter says so, and is given one that is remembered", needsCorpus, () =>
  browser.visit("", async (page) => {
    // A copy that the catalogue does not know.
    const folder = join(scratch, "maze");
    cpSync(join(corpus, "director/web/dk-barrelmaze"), folder, { recursive: true });
    appendFileSync(join(folder, "dkbmload.dcr"), "\0\0");
    await page.locator("#demos h3").first().waitFor();
    await drop(page, folder);
    await page.getByText(/quit at once.*sw2/).waitFor();
    await screenshot(page, "lacks-parameters");
    await page.getByText("Parameters…").click();
    await page.getByLabel("sw1").fill("1");
    await page.getByLabel("sw2").fill("Copyright2003Skyworks");
    await screenshot(page, "parameters");
    await page.getByText("Start with these").click();
    await until(async () => (await shelved(page))[0].parameters?.sw2);
    await page.reload();
    await playFor(page, 300);
    assert.equal(await page.getByText("The game has stopped").count(), 0);
  }));
