import { button, icon, make, playTime, whileHeld } from "./dom.js";
import { HOT_KEYS } from "./keyboard.js";

const NOTE_MILLISECONDS = 4000;

/** Everything round and over the picture: the bar, panels, notes and the curtain. */
export class Chrome {
  #commands;
  #screen;
  #time = make("span", { class: "time" });
  #badge = make("div", { class: "badge", hidden: true });
  #note = make("div", { class: "note", role: "status", hidden: true });
  #noteTimer;
  #warning = make("div", { class: "note warning", role: "alert", hidden: true });
  #curtain = make("div", { class: "curtain", role: "alert", hidden: true });
  #panel = make("section", { class: "panel", role: "dialog", tabindex: -1, hidden: true });
  #thumbs = [make("div", { class: "thumb left" }), make("div", { class: "thumb right" })];
  #tools = {};
  /** The name of the panel that is open. */
  openPanel;

  constructor(screen, commands) {
    this.#commands = commands;
    this.#screen = screen.element;
    const bar = make(
      "div",
      { class: "bar", role: "toolbar" },
      this.#tool("pause", "pause", "Pause"),
      this.#tool("rewind", "rewind", "Hold to rewind"),
      this.#tool("forward", "forward", "Hold to fast-forward"),
      this.#tool("step", "step", "Step one tick"),
      this.#time,
      ["Problems", "Starts", "Saves", "Controls", "Settings"].map((name) => this.#tool(name.toLowerCase(), name.toLowerCase(), name)),
      this.#tool("fullScreen", "full", "Full screen"),
    );
    // The keys stay with the game.
    bar.addEventListener("mousedown", (event) => event.preventDefault());
    this.#panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.closePanel());
    const stage = make("div", { class: "stage" }, screen.element, this.#badge, this.#curtain);
    this.element = make("div", { class: "player", hidden: true }, stage, bar, this.#thumbs, this.#panel, this.#note, this.#warning);
    this.offer({ starts: false, problems: false });
  }

  #tool(command, picture, label) {
    const [key, hot] = Object.entries(HOT_KEYS).find(([, hot]) => hot.command === command) ?? [];
    const properties = { type: "button", class: command, "aria-label": label, title: key ? `${label} (${key})` : label };
    const tool = (this.#tools[command] = make("button", properties, icon(picture)));
    if (hot?.held) return whileHeld(tool, this.#commands[command]);
    tool.addEventListener("click", () => (this.openPanel === command ? this.closePanel() : this.#commands[command]()));
    return tool;
  }

  /** Shows or hides tools by name. */
  offer(tools) {
    for (const [name, offered] of Object.entries(tools)) this.#tools[name].hidden = !offered;
  }

  setTouchKeys(sides) {
    sides.forEach((keys, side) => this.#thumbs[side].replaceChildren(...keys));
  }

  showState({ frame, paused, rewinding, forwarding, problems }) {
    const rewound = frame.rewindReach > 0 ? `Rewinding · ${playTime(frame.rewindReach)} left` : "As far back as it goes";
    const watching = frame.replaying && "Watching the tour · press anything to take over";
    const badge = (rewinding && rewound) || (paused && `Paused at tick ${frame.tick}`) || (forwarding && "Fast-forward") || watching || "";
    for (const [element, text] of [[this.#badge, badge], [this.#time, playTime(frame.tick)]]) {
      if (element.textContent !== text) element.textContent = text;
    }
    this.#badge.hidden = !badge;
    this.offer({ problems: problems.length > 0 });
    const label = paused ? "Play" : "Pause";
    if (this.#tools.pause.ariaLabel === label) return;
    this.#tools.pause.ariaLabel = label;
    this.#tools.pause.replaceChildren(icon(label.toLowerCase()));
  }

  /** A passing note, perhaps with a button. */
  say(text, ...extras) {
    this.#note.replaceChildren(make("span", {}, text), ...extras);
    this.#note.hidden = false;
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => (this.#note.hidden = true), NOTE_MILLISECONDS + 40 * text.length);
  }

  /** A note that stays until it is dismissed, and that no passing one replaces. */
  warn(text) {
    this.#warning.replaceChildren(make("span", {}, text), button("OK", () => (this.#warning.hidden = true)));
    this.#warning.hidden = false;
  }

  /** Covers the picture; with no title, uncovers it. */
  curtain(title, ...contents) {
    this.#curtain.hidden = !title;
    this.#curtain.replaceChildren(make("div", {}, make("h2", {}, title), contents));
  }

  showPanel(name, title, contents) {
    this.openPanel = name;
    const close = button(icon("close"), () => this.closePanel(), { "aria-label": "Close" });
    this.#panel.replaceChildren(make("header", {}, make("h2", {}, title), close), make("div", { class: "contents" }, contents));
    Object.assign(this.#panel, { hidden: false, ariaLabel: title }).focus({ preventScroll: true });
  }

  closePanel() {
    if (!this.openPanel) return;
    this.openPanel = undefined;
    this.#panel.hidden = true;
    this.#screen.focus({ preventScroll: true });
  }
}
