// <greenroom-player>: the whole player, as one element. docs/browser.md describes it.

import { Chrome } from "./player/chrome.js";
import { button, download, make, playTime } from "./player/dom.js";
import { Gamepads } from "./player/gamepads.js";
import { Input, quoted } from "./player/input.js";
import { Keeping } from "./player/keeping.js";
import { listenToKeyboard } from "./player/keyboard.js";
import { Link } from "./player/link.js";
import { controlsPanel, problemsPanel, savesPanel, settingsPanel, startsPanel } from "./player/panels.js";
import { Playback } from "./player/playback.js";
import { listenToPointer } from "./player/pointer.js";
import { schemeOf } from "./player/scheme.js";
import { Screen } from "./player/screen.js";
import { Sound } from "./player/sound.js";
import { fromAddress } from "./player/sources.js";
import { readSettings, saves, writeSettings } from "./player/storage.js";
import { touchKeys } from "./player/touch-keys.js";

class GreenroomPlayer extends HTMLElement {
  static observedAttributes = ["src"];

  #screen = new Screen();
  #input = new Input();
  #sound = new Sound();
  #gamepads = new Gamepads();
  #settings = { ...readSettings(), touchKeys: matchMedia("(pointer: coarse)").matches };
  #scheme = schemeOf([]);
  #chrome;
  /** Of the game being opened or played: `{ link, closing }`, and then its `identity`, `playback` and the rest. */
  #game;
  #hadEnded = false;
  #lastChange;

  #commands = {
    pause: () => (this.paused = !this.paused),
    rewind: (held) => this.#playback && (this.#playback.rewinding = held),
    forward: (held) => this.#playback && (this.#playback.forwarding = held),
    step: () => {
      this.paused = true;
      this.#playback?.step(1);
    },
    quickSave: () => this.#commands.save("quick"),
    quickLoad: this.#command(async ({ keys }) => {
      return (await saves.get(keys[0], "quick")) ? this.#commands.load("quick") : this.#chrome.say("There is no quick save yet");
    }),
    save: this.#command(async ({ keeping }, slot) => {
      await keeping.call("saveTo", slot);
      navigator.storage?.persist?.();
      if (this.#chrome.openPanel === "saves") await this.#commands.saves();
      this.#chrome.say("Saved");
    }, "Not saved"),
    remove: this.#command(async ({ keeping }, slot) => {
      await keeping.call("remove", slot);
      await this.#commands.saves();
    }, "Not deleted"),
    load: this.#command(async (_, slot) => {
      await this.#jump("load", slot);
      this.#chrome.say("Loaded");
    }, "Not loaded"),
    import: this.#command(async (_, file) => {
      if (!file) return;
      await this.restore(new Uint8Array(await file.arrayBuffer()));
      this.#chrome.say("Loaded");
    }, "Not loaded"),
    export: this.#command(({ identity }, bytes) => download(`${identity.title}.sav`, new Blob([bytes]))),
    screenshot: this.#command(async ({ identity }) => download(`${identity.title}.png`, await this.#screen.png())),
    restart: this.#command(async (_, start) => {
      await this.#jump("restart", this.#options(start));
      this.paused = false;
    }, "Not started"),
    fullScreen: () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else if (document.fullscreenEnabled) this.#fillScreen().catch(() => {});
      // An iPhone has no full screen for elements.
      else this.#chrome.element.classList.toggle("filling");
    },
    saves: this.#panel("saves", "Saves", async (game) => savesPanel(await this.#slots(game), this.#commands)),
    starts: this.#panel("starts", "Start from", ({ starts }) => startsPanel(starts, this.#commands)),
    controls: this.#panel("controls", "Controls", ({ controls }) => controlsPanel(controls, this.#scheme)),
    problems: this.#panel("problems", "Problems", ({ playback }) => problemsPanel(playback)),
    settings: this.#panel("settings", "Settings", () => settingsPanel(this.#settings, (changes) => this.#set(changes), this.#commands)),
  };

  constructor() {
    super();
    this.#chrome = new Chrome(this.#screen, this.#commands);
    const href = new URL("player/player.css", import.meta.url);
    const style = make("link", { rel: "stylesheet", href, onload: () => (this.#chrome.element.hidden = false) });
    this.attachShadow({ mode: "open" }).append(style, this.#chrome.element);
    listenToKeyboard(this.#screen.element, this.#input, this.#commands);
    listenToPointer(this.#screen, this.#input, () => this.#scheme);
    this.#input.onpress = () => this.paused || this.#playback?.takeOver();
    for (const type of ["pointerdown", "pointerup", "keydown"]) this.addEventListener(type, () => this.#sound.wake());
    this.#set();
  }

  connectedCallback() {
    this.attributeChangedCallback();
  }

  attributeChangedCallback() {
    // Later, so that the other attributes and the children are there, and that several changes open one game.
    const turn = (this.#lastChange = Symbol());
    setTimeout(() => {
      const src = this.getAttribute("src");
      if (turn === this.#lastChange && this.isConnected && src) this.open(fromAddress(src)).catch(() => {});
    });
  }

  disconnectedCallback() {
    this.close();
    this.#sound.close();
  }

  /**
   * Plays a source, or a function of `(progress, signal)` that gives one. Gives the game's identity.
   * `choose(identity)` may give other files of the same game, to play in their place.
   */
  async open(source, { script, paused = false, choose } = {}) {
    const closed = this.close();
    const game = (this.#game = { link: new Link(), closing: new AbortController() });
    const { signal } = game.closing;
    const bar = make("progress");
    this.#chrome.curtain("Opening", bar);
    this.#sound.wake();
    try {
      const progress = (part) => Number.isFinite(part) && (bar.value = part);
      const identify = async ({ files, beside }) => Object.assign(game, await game.link.call("open", { files, beside }));
      const given = await (typeof source === "function" ? source(progress, signal) : source);
      await identify(given);
      const chosen = (await choose?.(game.identity)) ?? given;
      if (chosen !== given) await identify(chosen);
      await closed;
      signal.throwIfAborted();
      await this.#begin(game, script, paused);
      this.dispatchEvent(new CustomEvent("started", { detail: game.identity }));
      return game.identity;
    } catch (error) {
      signal.throwIfAborted();
      game.link.close();
      game.keeping?.close();
      this.#chrome.curtain("This cannot be played", make("p", {}, error.message));
      this.dispatchEvent(new CustomEvent("failed", { detail: error.message }));
      throw error;
    }
  }

  async #begin(game, script, paused) {
    const { link, keys, speeds, closing } = game;
    const notKept = (error) => this.#chrome.warn(`This browser is not keeping your progress: ${error.message || error.name}`);
    game.keeping = new Keeping(link, keys, notKept);
    const playback = new Playback(link, speeds, {
      input: this.#input,
      sound: this.#sound,
      show: (frame) => this.#game === game && this.#show(frame),
      notKept,
      takenOver: () => this.dispatchEvent(new CustomEvent("takenover")),
      fail: (error) => this.#game === game && this.#chrome.curtain("The game has stopped", make("p", {}, error.message)),
    });
    playback.paused = paused;
    await game.keeping.fill();
    const mayGoOn = script === undefined && !this.hasAttribute("fresh");
    const { controls, frame, goesOn, refusal } = await link.call("start", script ?? this.#options(), keys, mayGoOn);
    game.controls = controls;
    playback.arrive(frame);
    if (refusal) this.#chrome.say(`The newest save was passed over. ${refusal}`);
    else if (goesOn) this.#chrome.say(`Continuing from ${playTime(frame.tick)}`, button("Start over", () => this.#commands.restart()));
    game.starts = await link.call("starts");
    closing.signal.throwIfAborted();
    game.playback = playback;
    this.#scheme = schemeOf(game.controls);
    this.#chrome.setTouchKeys(touchKeys(this.#input, this.#scheme));
    this.#chrome.offer({ starts: game.starts.length > 1 });
    if (!playback.frame.ending) this.#chrome.curtain();
    document.addEventListener("visibilitychange", () => playback.keep(true), { signal: closing.signal });
    this.#keepTime(game);
  }

  /** Loads or starts anew. What is left behind stays among the automatic saves. */
  async #jump(call, value) {
    if (!this.#playback) throw new Error("No game is open");
    const { link, keeping, playback } = this.#game;
    await keeping.fill();
    playback.arrive(await link.call(call, value));
    this.#chrome.closePanel();
  }

  /** Each slot with what the database holds in it. */
  async #slots({ link, keys, keeping, playback }) {
    await playback.keep(true);
    const entries = (await keeping.refresh("saves")).filter(({ game }) => game === keys[0]);
    return (await link.call("slots")).map((slot) => ({ ...slot, save: entries.find(({ name }) => name === slot.name) }));
  }

  #keepTime(game) {
    const { playback } = game;
    let last;
    const onFrame = (now) => {
      if (this.#game !== game) return;
      const elapsed = Math.min(now - (last ?? now), 1000);
      last = now;
      // With several players on a page, the pad goes with the focus.
      if (this.matches(":focus-within") || document.querySelectorAll(this.localName).length === 1) {
        this.#gamepads.poll(elapsed * 0.06, { input: this.#input, screen: this.#screen, scheme: this.#scheme, commands: this.#commands });
      }
      playback.covered = Boolean(this.#chrome.openPanel);
      playback.advance(elapsed);
      this.#chrome.showState(playback);
      if (this.shadowRoot.pointerLockElement && (!this.#screen.captures || playback.paused || playback.covered)) document.exitPointerLock();
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
  }

  #show(frame) {
    this.#screen.show(frame);
    if (frame.ending) {
      const again = button("Play again", () => this.#commands.restart(), { class: "strong" });
      const { error } = frame.ending;
      this.#chrome.curtain(error ? "The game has stopped" : "The game has ended", error && make("p", {}, error), again);
    } else if (this.#hadEnded) this.#chrome.curtain();
    this.#hadEnded = Boolean(frame.ending);
  }

  /** Makes the automatic save, and lets go of the game. */
  async close() {
    const game = this.#game;
    this.#game = undefined;
    this.#chrome.closePanel();
    this.#input.releaseAll();
    game?.closing.abort();
    await game?.playback?.keep(true);
    await game?.keeping?.close();
    game?.link.close();
  }

  get #playback() {
    return this.#game?.playback;
  }

  /** The seed, start and parameters, as an input file gives them. */
  #options(start = this.getAttribute("start")) {
    const parameters = [...this.querySelectorAll("param[name]")].map(
      (param) => `param ${quoted(param.getAttribute("name"))} ${quoted(param.getAttribute("value") ?? "")}`,
    );
    return [`seed ${parseInt(this.getAttribute("seed"), 10) || 0}`, start ? `start ${quoted(start)}` : "", ...parameters].join("\n");
  }

  async #fillScreen() {
    await this.requestFullscreen();
    // Then only a long press of Escape leaves, and a short one is the game's. A captured mouse needs it back.
    if (this.#scheme.points) await navigator.keyboard?.lock(["Escape"]);
    else navigator.keyboard?.unlock();
  }

  #set(changes) {
    const { volume, scaling, touchKeys } = Object.assign(this.#settings, changes);
    this.#sound.volume = volume;
    this.#screen.scaling = scaling;
    this.#chrome.element.classList.toggle("touch", touchKeys);
    if (changes && !("touchKeys" in changes)) writeSettings(changes);
  }

  /** A command that needs a game, and says so if it fails. */
  #command(run, failure = "Not done") {
    return async (value) => {
      try {
        if (this.#playback) await run(this.#game, value);
      } catch (error) {
        this.#chrome.say(`${failure}: ${error.message || error.name}`);
      }
    };
  }

  #panel(name, title, contents) {
    return this.#command(async (game) => this.#chrome.showPanel(name, title, await contents(game)));
  }

  async #call(...values) {
    if (!this.#playback) throw new Error("No game is open");
    return this.#game.link.call(...values);
  }

  get tick() {
    return this.#playback?.frame.tick ?? 0;
  }

  get paused() {
    return this.#playback?.paused ?? false;
  }

  set paused(paused) {
    if (!this.#playback) return;
    this.#playback.paused = Boolean(paused);
    if (paused) this.#playback.keep(true);
  }

  focus(options) {
    this.#screen.element.focus(options);
  }

  /** The game's state, as a trace holds it. */
  state() {
    return this.#call("state");
  }

  /** A save file's bytes. */
  save() {
    return this.#call("save");
  }

  restore(bytes) {
    return this.#jump("import", bytes);
  }

  /** Replays an input file unpaced, apart from the game on the screen. Gives `{ trace, save }`. */
  run(script, { save, traced = true } = {}) {
    return this.#call("run", script, { save, traced });
  }

  /** Loads a save file, and tells the user how that went. */
  importSave(file) {
    return this.#commands.import(file);
  }
}

customElements.define("greenroom-player", GreenroomPlayer);
