// A page fetches only the parts of the player that its game needs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";

import { archiveOf } from "./archive.js";
import { launch, needsCorpus, playFor, player, site } from "./harness.js";

const browser = await launch();
after(browser.close);
const embed = archiveOf(browser);

const head = '<script type="module" src="greenroom-player.js"></script>';
const element = (src) => `<greenroom-player src="${src}"></greenroom-player>`;
/** Any game may have a letter that is not ASCII; and the quick build calls into kinds of font that the real one leaves out. */
const SMALL = ["encodings", "rare"];
const codeIn = (asked) => asked.filter((path) => /parts\/.*wasm$/.test(path)).map((path) => basename(path, ".wasm")).filter((name) => !SMALL.includes(name)).sort();

const inputOf = (game) => readFileSync(join(import.meta.dirname, `../../../crates/player/tests/games/inputs/${game}.txt`), "utf8");

for (const [what, src, parts, input = ""] of [
  ["a 2D game", "spaced-penguin/spaced_penguin.dcr", ["director"]],
  ["a game with Flash", "web/lions-abcow/abcow.dcr", ["director", "director-flash", "flash"]],
  ["a game with 3D, Havok and Flash", "web/castle-conquest/castleConquest_36.dcr", ["3d", "director", "director-flash", "flash", "physics"], inputOf("castle-conquest")],
  ["a game with 3D and no Flash", "web/on-the-run/runner.dcr", ["3d", "director", "physics"], inputOf("on-the-run")],
]) {
  test(`${what} fetches ${parts.join(", ")} and no other code`, needsCorpus, () =>
    embed(element(`games/${src}`), async (page, asked) => {
      await playFor(page, 1);
      const script = [...input.split("\n").filter((line) => parseInt(line) <= 460), "ticks 460"].join("\n");
      await player(page).evaluate((player, script) => player.run(script, { traced: false }), script);
      assert.deepEqual(codeIn(asked), parts);
    }, { head }));
}

test("each demo fetches no engine but its own", async () => {
  for (const engine of ["dreamfactory", "nspace", "daggerfall", "grime"]) {
    await browser.visit("", async (page) => {
      const asked = [];
      page.context().on("request", (request) => asked.push(request.url()));
      await page.evaluate((engine) => (location.hash = `demo=${engine}`), engine);
      await playFor(page, 5);
      assert.deepEqual(codeIn(asked), [engine, "recognising", ...(engine === "nspace" ? ["discs"] : [])].sort());
    });
  }
});

test("a part that is absent, or of another build, is named and can be tried again", () => {
  const part = readFileSync(join(site, "worker/parts/director.wasm"), "latin1");
  const mishaps = [
    [/director.wasm: the server answered 404/, (response) => response.writeHead(404).end()],
    [/director.wasm: it is of another release/, (response) => response.end(part.replace(/(?<=Memory 0 of )./, "x"), "latin1")],
  ];
  const visit = async (page) => {
    while (mishaps.length > 0) {
      await page.getByText(mishaps[0][0]).waitFor();
      mishaps.shift();
      await page.getByText("Try again").click();
    }
    await playFor(page, 5);
  };
  return embed(element("demos/director/MOONGLAS.DIR"), visit, { head, intercept: (name, response) => name === "director.wasm" && mishaps[0]?.[1](response) });
});
