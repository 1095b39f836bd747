// Every screen, at the sizes of small phones held either way.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { archiveOf } from "./archive.js";
import { DESKTOP, PHONE, demos, launch, needsCorpus, pause, playFor, player, screenshot, tool, until } from "./harness.js";

const browser = await launch();
after(browser.close);
const embed = archiveOf(browser);

/** Each with the least width of a 4:3 picture: the screen's, or what two columns of keys on each side leave. */
const SIZES = [[320, 568, 320], [360, 640, 360], [568, 320, 380], [750, 342, 456]];

/** What is too small, cut off, or lies on the picture. */
const faults = (page) =>
  player(page).evaluate((player) => {
    const boxOf = (element) => element.getBoundingClientRect();
    const [whole, picture] = [boxOf(player), boxOf(player.shadowRoot.querySelector("canvas.picture"))];
    const shown = [...player.shadowRoot.querySelectorAll("button, .stick, .note")].filter((element) => element.offsetParent);
    return shown.flatMap((element) => {
      const { left, top, right, bottom, width, height } = boxOf(element);
      const found = {
        small: !element.matches(".note") && Math.min(width, height) < 44,
        "cut off": left < whole.left || top < whole.top || right > whole.right + 0.5 || bottom > whole.bottom + 0.5,
        "on the picture": right > picture.left + 1 && left < picture.right - 1 && bottom > picture.top + 1 && top < picture.bottom - 1,
      };
      return Object.keys(found).filter((fault) => found[fault]).map((fault) => `${element.ariaLabel ?? element.textContent}: ${fault}`);
    });
  });

const pictureWidth = async (page) => Math.round((await page.locator("canvas.picture").boundingBox()).width);
const settle = (page) => page.evaluate(async () => { for (const _ of Array(4)) await new Promise(requestAnimationFrame); });

for (const { engine } of demos) {
  test(`the ${engine} demo fills a phone, with every control in reach`, () =>
    browser.visit(`#demo=${engine}`, async (page) => {
      await playFor(page, 20);
      for (const [width, height, least] of SIZES) {
        await page.setViewportSize({ width, height });
        await settle(page);
        await screenshot(page, `${width}x${height}-${engine}`);
        assert.deepEqual(await faults(page), [], `${width}x${height}`);
        assert.ok((await pictureWidth(page)) >= least, `${width}x${height}: ${await pictureWidth(page)}`);
      }
    }, PHONE));
}

test("every panel and the lobby fit, and on a phone the controls are those of touch", async () => {
  for (const [width, height] of [...SIZES, [1280, 800]]) {
    const isPhone = width < 1280;
    await browser.visit("#demo=daggerfall", async (page) => {
      await playFor(page, 2);
      await pause(page);
      for (const name of ["Saves", "Starts", "Settings", "Controls"]) {
        if (await tool(page, name).isVisible()) await tool(page, name).click();
        else {
          await tool(page, "More").click();
          await page.getByRole("dialog").getByRole("button", { name }).click();
        }
        const panel = page.getByRole("dialog", { name: name.replace("Starts", "Start from") });
        const misfits = await panel.evaluate((panel, least) => {
          const fits = ({ width, height, right }) => Math.min(width, height) >= least && right <= innerWidth;
          return [...panel.querySelectorAll("button, select, input:not([hidden])")].filter((control) => !fits(control.getBoundingClientRect())).length;
        }, isPhone ? 44 : 0);
        assert.equal(misfits, 0, `${name} at ${width}x${height}`);
        if (name === "Controls") assert.match(await panel.textContent(), isPhone ? /StickMove.*Drag the pictureLook/ : /F5Quick save/);
        await screenshot(page, `${width}x${height}-${name}`);
        await panel.getByLabel("Close").click();
      }
      await page.getByRole("link", { name: isPhone ? "Back to the lobby" : "Greenroom" }).click();
      await page.locator("#demos h3").first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      await screenshot(page, `${width}x${height}-lobby`);
    }, { ...(isPhone ? PHONE : DESKTOP), viewport: { width, height } });
  }
});

test("the layout follows the element, and not the window", async () => {
  for (const [style, width, height, least] of [["width: 400px", 844, 390, 350], ["height: 300px", 390, 780, 260]]) {
    await embed(`<greenroom-player src="demos/director/MOONGLAS.DIR" style="${style}"></greenroom-player>`, async (page) => {
      await playFor(page, 70);
      await screenshot(page, `element-${width}`);
      assert.deepEqual(await faults(page), []);
      assert.ok((await pictureWidth(page)) >= least, `${style}: ${await pictureWidth(page)}`);
    }, { device: { ...PHONE, viewport: { width, height } } });
  }
});

test("a published game is played by touch, with the keys that it looks for", needsCorpus, () =>
  embed('<greenroom-player src="games/web/trickortreat/trickortreat.dcr"></greenroom-player>', async (page) => {
    const keys = () => page.locator("[data-key]").evaluateAll((keys) => keys.map((key) => key.dataset.key));
    await until(async () => (await keys()).length > 0);
    await playFor(page, 60);
    await screenshot(page, "sought-keys");
    // Its instructions name the arrows and Space.
    assert.deepEqual((await keys()).filter((key) => key.length > 1), ["up", "left", "right", "down", "space"]);
    await page.getByText("More keys").tap();
    await page.locator("[data-key=escape]").waitFor();
    assert.deepEqual(await faults(page), []);
  }, { device: PHONE }));
