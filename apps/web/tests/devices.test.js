// Fingers, a resting mouse and a gamepad.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { PHONE, hearsInTheEnd, launch, overhear, placeIn, playFor, player, screenshot, state, until } from "./harness.js";

const browser = await launch();
after(browser.close);

async function whileTouching(page, place, act) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [place] });
  await act((place) => tools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [place] }));
  await tools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const heading = async (page) => (await state(page)).room.deg;

async function turnsIn(page, ticks) {
  const before = await heading(page);
  await playFor(page, ticks);
  return (await heading(page)) !== before;
}

async function reachTheQuay(page, skip) {
  await playFor(page, 30);
  await skip();
  await until(async () => {
    const { room, movie } = await state(page);
    return room && !movie;
  });
  await playFor(page, 20);
}

test("a resting mouse scrolls a DreamFactory view until it leaves", () =>
  browser.visit("#demo=dreamfactory", async (page) => {
    await reachTheQuay(page, () => page.keyboard.press("Escape"));
    const { x, y } = await placeIn(page.locator("canvas.picture"), 0.02, 0.5);
    await page.mouse.move(x, y);
    await playFor(page, 10);
    assert.ok(await turnsIn(page, 20));
    await page.mouse.move(x, 5);
    await playFor(page, 20);
    assert.ok(!(await turnsIn(page, 20)));
  }));

test("on a phone a finger points and scrolls, and SPACE is held for a moment", () =>
  browser.visit("#demo=dreamfactory", async (page) => {
    const picture = page.locator("canvas.picture");
    await reachTheQuay(page, () => page.locator("[data-key=escape]").tap());
    await screenshot(page, "phone-dreamfactory");
    await whileTouching(page, await placeIn(picture, 0.02, 0.5), async () => {
      await playFor(page, 20);
      assert.ok(await turnsIn(page, 20));
    });
    await playFor(page, 20);
    assert.ok(!(await turnsIn(page, 20)));

    const faced = await heading(page);
    await page.locator("[data-key=left]").tap();
    await until(async () => (await heading(page)) !== faced);

    const heard = await overhear(page);
    const tickOf = async (line) => (await heard()).findIndex((lines) => line.test(lines));
    await page.locator("[data-key=space]").tap();
    await until(async () => (await tickOf(/release space/)) >= 0);
    assert.ok((await tickOf(/release space/)) - (await tickOf(/press space/)) >= 30);

    const { x, y } = await placeIn(picture, 0.25, 0.25);
    await page.touchscreen.tap(x, y);
    await until(async () => (await tickOf(/release mouse/)) >= 0);
    const [moved, pressed, released] = await Promise.all([/move 1(59|6[01]) 1(19|2[01])/, /press mouse/, /release mouse/].map(tickOf));
    assert.ok(0 <= moved && moved < pressed && pressed < released, `${[moved, pressed, released]}`);
  }, PHONE));

test("a game that is steered has a stick, and buttons from its card", () =>
  browser.visit("#demo=nspace", async (page) => {
    await playFor(page, 5);
    assert.deepEqual(await page.locator(".key small").allTextContents(), ["Walk", "Jump", "Pick up or put down", "Use or throw", "Camera behind", "Back to the house"]);
    const heard = await overhear(page);
    await whileTouching(page, await placeIn(page.locator(".stick"), 0.5, 0.05), () => playFor(page, 10));
    await hearsInTheEnd(heard, /^1 stick -?\d -127\n1 stick 0 0\n$/);
    await screenshot(page, "phone-nspace");
    await page.setViewportSize({ width: 780, height: 360 });
    await playFor(page, 10);
    await screenshot(page, "phone-sideways");
  }, PHONE));

test("a gamepad steers, presses and pauses", () =>
  browser.visit("#demo=nspace", async (page) => {
    await playFor(page, 5);
    const heard = await overhear(page);
    const set = (axes, ...pressed) =>
      page.evaluate(([axes, pressed]) => {
        const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: pressed.includes(index) }));
        navigator.getGamepads = () => [null, { axes, buttons }];
      }, [axes, pressed]);
    await set([1, 0.1], 0);
    await hearsInTheEnd(heard, /^1 press space\n1 stick 127 0\n$/);
    await set([0, 0]);
    await hearsInTheEnd(heard, /^1 press space\n1 stick 127 0\n1 release space\n1 stick 0 0\n$/);
    await set([0, 0], 9);
    await until(() => player(page).evaluate((player) => player.paused));
  }));

test("a click captures the mouse, and a finger drags the view, where a game turns with them", () =>
  browser.visit("#demo=daggerfall", async (page) => {
    const yaw = async () => (await state(page)).yaw;
    await playFor(page, 5);
    await screenshot(page, "phone-daggerfall");
    const [first, middle] = [await yaw(), await placeIn(page.locator("canvas.picture"), 0.5, 0.5)];
    await whileTouching(page, middle, (moveTo) => moveTo({ x: middle.x + 60, y: middle.y }));
    await until(async () => (await yaw()) !== first);

    await page.mouse.click(middle.x, middle.y);
    await until(() => page.evaluate(() => document.pointerLockElement?.localName === "greenroom-player"));
  }, PHONE));

test("a tap straight after a flick brings up the phone's keyboard, which types", () =>
  browser.visit("#demo=nspace", async (page) => {
    await playFor(page, 5);
    const [type, field] = [await placeIn(page.getByText("Type…"), 0.5, 0.5), page.getByLabel("Text for the game")];
    for (const flicked of ["canvas.picture", ".stick"]) {
      const from = await placeIn(page.locator(flicked), 0.3, 0.5);
      await field.blur();
      await whileTouching(page, from, (moveTo) => moveTo({ x: from.x + 60, y: from.y }));
      await page.touchscreen.tap(type.x, type.y);
      await until(() => field.evaluate((field) => field.matches(":focus")));
    }
    const heard = await overhear(page);
    await page.keyboard.insertText('ä"');
    await page.keyboard.press("Backspace");
    await hearsInTheEnd(heard, /1 type "ä\\""\n1 press backspace\n1 release backspace\n$/);
  }, PHONE));

test("several fingers steer, look and press at once", () =>
  browser.visit("#demo=daggerfall", async (page) => {
    await playFor(page, 5);
    const [heard, tools] = [await overhear(page), await page.context().newCDPSession(page)];
    const places = [[".stick", 0.5, 0.05], ["canvas.picture", 0.5, 0.5], ["[data-key=space]", 0.5, 0.5]];
    const fingers = [];
    for (const [selector, ...place] of places) {
      fingers.push({ ...(await placeIn(page.locator(selector), ...place)), id: fingers.length });
      await tools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers });
    }
    fingers[1].x += 40;
    await tools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers });
    for (const line of [/stick -?\d -127/, /press space/, /look \d+ /]) await hearsInTheEnd(heard, line);
    assert.doesNotMatch((await heard()).join(""), /release|stick 0 0/);
    await tools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    for (const line of [/stick 0 0/, /release space/]) await hearsInTheEnd(heard, line);
  }, PHONE));
