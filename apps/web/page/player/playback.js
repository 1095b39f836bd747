const TICKS_PER_MILLISECOND = 60 / 1000;
/** A machine that falls further behind than this plays slower, and does not rush afterwards. */
const MOST_TICKS_OWED = 6;
/** How often the module is asked whether a save is due. */
const KEEP_MILLISECONDS = 200;
const MOST_LOG_LINES = 500;

/** One open game: its clock. `view` is told what to show. */
export class Playback {
  #link;
  #view;
  #owed = 0;
  #busy = false;
  #speeds;
  #sinceKept = 0;
  paused = false;
  /** A panel covers the game, or the player is out of sight. */
  covered = false;
  rewinding = false;
  forwarding = false;
  frame;
  problems = [];
  printed = "";

  constructor(link, speeds, view) {
    [this.#link, this.#speeds, this.#view] = [link, speeds, view];
  }

  /** Shows where the game is after a start or a load. */
  arrive(frame) {
    this.#view.input.dropPresses();
    this.#show(frame);
  }

  /** Called for each frame of the display, with the milliseconds since the last. */
  advance(elapsed) {
    this.#sinceKept += elapsed;
    if (this.#sinceKept >= KEEP_MILLISECONDS) {
      this.#sinceKept = 0;
      this.keep(false);
    }
    const stands = this.paused || this.covered || this.frame.ending;
    if (stands || this.rewinding) this.#view.input.dropPresses();
    if (stands && !this.rewinding) return void (this.#owed = 0);
    this.#owed = Math.min(this.#owed + elapsed * TICKS_PER_MILLISECOND, MOST_TICKS_OWED);
    // The slack keeps a display of about 60 Hz at one tick a frame, however its times wobble.
    if (this.#busy || this.#owed < 0.25) return;
    const ticks = Math.max(1, Math.floor(this.#owed + 0.25));
    this.#owed -= ticks;
    if (this.rewinding) this.#ask("rewind", ticks * this.#speeds.rewind);
    else this.step(this.forwarding ? ticks * this.#speeds.forward : ticks);
  }

  step(ticks) {
    return this.#ask("step", Array.from({ length: ticks }, () => this.#view.input.take()));
  }

  takeOver() {
    if (this.frame.replaying) this.#link.call("takeOver").catch(this.#view.fail);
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
    const wasWatching = this.frame?.watching;
    this.frame = frame;
    this.problems.push(...frame.problems.slice(0, MOST_LOG_LINES - this.problems.length));
    if (frame.printed) this.printed = (this.printed + frame.printed).slice(-MOST_LOG_LINES * 80);
    if (!this.forwarding && !this.paused) this.#view.sound.play(frame.sound);
    this.#view.show(frame);
    if (wasWatching && !frame.watching) this.#view.takenOver();
  }

  /** Makes the automatic save: if it is due, or `now`. */
  async keep(now) {
    await this.#link.call("keep", now).catch((error) => error.name === "AbortError" || this.#view.notKept(error));
  }
}
