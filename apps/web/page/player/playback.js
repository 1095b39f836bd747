import { ownFiles, saves } from "./storage.js";

const TICKS_PER_MILLISECOND = 60 / 1000;
/** A machine that falls further behind than this plays slower, and does not rush afterwards. */
const MOST_TICKS_OWED = 6;
const FORWARD_SPEED = 4;
const REWIND_SPEED = 2;
const TICKS_BETWEEN_AUTOMATIC_SAVES = 600;
const MOST_LOG_LINES = 500;

/** One open game: its clock and its saves. `view` is told what to show. */
export class Playback {
  #link;
  #view;
  #owed = 0;
  #busy = false;
  #savedTick = 0;
  /** Play that began as a script's must not write over the user's own progress. */
  #isWatched = false;
  #hasFailedToKeep = false;
  paused = false;
  /** A panel covers the game. */
  covered = false;
  rewinding = false;
  forwarding = false;
  frame;
  problems = [];
  printed = "";

  constructor(link, key, view) {
    this.#link = link;
    this.key = key;
    this.#view = view;
  }

  /** `script` is an input file. If it fails, play goes on as before. */
  async start(script, save) {
    const { controls, frame } = await this.#link.call("start", script, save);
    this.#savedTick = frame.tick;
    this.#isWatched = frame.replaying;
    this.#view.input.dropPresses();
    this.#show(frame);
    return controls;
  }

  /** Called for each frame of the display, with the milliseconds since the last. */
  advance(elapsed) {
    const stands = this.paused || this.covered || this.frame.ending;
    if (stands || this.rewinding) this.#view.input.dropPresses();
    if (stands && !this.rewinding) return void (this.#owed = 0);
    this.#owed = Math.min(this.#owed + elapsed * TICKS_PER_MILLISECOND, MOST_TICKS_OWED);
    // The slack keeps a display of about 60 Hz at one tick a frame, however its times wobble.
    if (this.#busy || this.#owed < 0.25) return;
    const ticks = Math.max(1, Math.floor(this.#owed + 0.25));
    this.#owed -= ticks;
    if (this.rewinding) this.#ask("rewind", ticks * REWIND_SPEED);
    else this.step(this.forwarding ? ticks * FORWARD_SPEED : ticks);
  }

  step(ticks) {
    return this.#ask("step", Array.from({ length: ticks }, () => this.#view.input.take()));
  }

  takeOver() {
    if (this.frame.replaying) this.#link.call("stopReplaying").catch(this.#view.fail);
  }

  async #ask(call, value) {
    this.#busy = true;
    try {
      this.#show(await this.#link.call(call, value));
    } catch (error) {
      this.paused = true;
      this.rewinding = false;
      this.#view.fail(error);
    }
    this.#busy = false;
  }

  #show(frame) {
    const hasEnded = frame.ending && !this.frame?.ending;
    this.frame = frame;
    this.problems.push(...frame.problems.slice(0, MOST_LOG_LINES - this.problems.length));
    if (frame.printed) this.printed = (this.printed + frame.printed).slice(-MOST_LOG_LINES * 80);
    if (!this.forwarding && !this.paused) this.#view.sound.play(frame.sound);
    this.#view.show(frame);
    if (this.#isWatched) return;
    for (const file of frame.changedFiles) {
      this.#keep(file.contents ? ownFiles.put(this.key, file.name, file) : ownFiles.delete(this.key, file.name));
    }
    // A game that has quit begins anew next time.
    if (hasEnded && !frame.ending.error) this.#keep(saves.delete(this.key, "auto"));
    if (Math.abs(frame.tick - this.#savedTick) >= TICKS_BETWEEN_AUTOMATIC_SAVES) this.saveAutomatically();
  }

  /** For writes that nobody asked for: only the first failure is told. */
  async #keep(writing) {
    try {
      await writing;
    } catch (error) {
      if (this.#hasFailedToKeep || error.name === "AbortError") return;
      this.#hasFailedToKeep = true;
      this.#view.say(`This browser is not keeping your progress: ${error.message || error.name}`);
    }
  }

  async saveAutomatically() {
    if (!this.frame || this.#isWatched || this.frame.ending || this.frame.tick === this.#savedTick) return;
    this.#savedTick = this.frame.tick;
    await this.#keep(this.saveTo("auto"));
  }

  async saveTo(slot) {
    const bytes = await this.#link.call("save");
    const record = { slot, bytes, tick: this.frame.tick, time: Date.now(), picture: await this.#view.screen.thumbnail() };
    await saves.put(this.key, slot, record);
  }
}
