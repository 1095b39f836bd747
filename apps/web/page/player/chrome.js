import { button, icon, isChosen, make, playTime, whileHeld } from "./dom.js";
import { HOT_KEYS, listenToHotKeys } from "./keyboard.js";
import { arrange } from "./layout.js";

const NOTE_MILLISECONDS = 4000;
/** What opens a panel, and so closes it too. A narrow bar keeps these under "More". */
const PANELS = ["Problems", "Starts", "Saves", "Controls", "Settings", "More"];

/** A message that stays until it is dismissed or no longer holds. It takes room, and so covers nothing. */
class Notice {
  element = make("div", { class: "notice", role: "alert", hidden: true });
  #text;

  /** Gives whether the text is new. `buttons()` is called only then. */
  show(text, buttons = () => []) {
    if (text === this.#text) return false;
    this.#text = text;
    const dismiss = button(icon("close"), () => (this.element.hidden = true), { class: "tool", "aria-label": "Dismiss" });
    this.element.replaceChildren(make("div", {}, make("span", {}, text), make("div", { class: "row" }, buttons())), dismiss);
    this.element.hidden = !text;
    return true;
  }
}

/** Everything round and over the picture: the bar, panels, notes and the curtain. */
export class Chrome {
  #commands;
  #screen;
  #stage;
  #time = make("span", { class: "time" });
  #badge = make("div", { class: "badge", hidden: true });
  #note = make("div", { class: "note", role: "status", hidden: true });
  #noteTimer;
  #curtain = make("div", { class: "curtain", role: "alert", hidden: true });
  #waiting = make("div", { class: "curtain waiting", role: "alert", hidden: true });
  #panel = make("section", { class: "panel", role: "dialog", tabindex: -1, hidden: true });
  #thumbs = [make("div", { class: "thumb left" }), make("div", { class: "thumb right" })];
  #tools = {};
  /** That progress is not being kept. */
  warning = new Notice();
  /** What the game lacks. */
  trouble = new Notice();
  /** The name of the panel that is open. */
  openPanel;

  constructor(screen, commands) {
    [this.#commands, this.#screen] = [commands, screen];
    const bar = make(
      "div",
      { class: "bar", role: "toolbar", "aria-label": "Player" },
      make("slot", { name: "bar" }),
      this.#tool("pause", "pause", "Pause"),
      this.#tool("rewind", "rewind", "Hold to rewind"),
      this.#tool("forward", "forward", "Hold to fast-forward"),
      this.#tool("step", "step", "Step one tick"),
      this.#time,
      PANELS.map((name) => this.#tool(name.toLowerCase(), name.toLowerCase(), name)),
      this.#tool("fullScreen", "full", "Full screen"),
      this.#note,
    );
    const notices = make("div", { class: "notices" }, this.warning.element, this.trouble.element);
    this.#stage = make("div", { class: "stage" }, screen.element, this.#badge);
    const parts = [this.#stage, this.#curtain, this.#waiting, bar, notices, this.#thumbs, this.#panel];
    this.element = make("div", { class: "player", hidden: true }, parts.flat());
    this.offer({ starts: false, problems: false });

    // The keys stay with the game, and come to it with any click on its player.
    for (const part of [bar, notices]) part.addEventListener("mousedown", (event) => event.preventDefault());
    this.element.addEventListener("pointerup", () => isChosen(this.element) || this.focus());
    this.#panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.closePanel());
    listenToHotKeys(this.element, (command, isDown) => this.#run(command, isDown));
    // Later, since a change of size from within the observer is an error.
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.arrange()));
    for (const part of [this.element, notices]) sizes.observe(part);
    screen.onshape = () => this.arrange();
  }

  arrange() {
    const { host } = this.element.getRootNode();
    arrange(this.element, this.#stage, this.#screen.aspect, Boolean(host?.matches("[floating-bar]:not(:fullscreen)")));
  }

  focus() {
    this.#screen.element.focus({ preventScroll: true });
  }

  #run(command, isDown) {
    if (this.openPanel === command) this.closePanel();
    else this.#commands[command](isDown);
  }

  #tool(command, picture, label) {
    const [key, hot] = Object.entries(HOT_KEYS).find(([, hot]) => hot.command === command) ?? [];
    const properties = { type: "button", class: `tool ${command}`, "aria-label": label, title: key ? `${label} (${key})` : label };
    const tool = (this.#tools[command] = make("button", properties, icon(picture)));
    if (hot?.held) return whileHeld(tool, this.#commands[command]);
    tool.addEventListener("click", () => this.#run(command));
    return tool;
  }

  /** Shows or hides tools by name. */
  offer(tools) {
    for (const [name, offered] of Object.entries(tools)) this.#tools[name].hidden = !offered;
  }

  /** The tools that the bar has no room for. */
  moreTools() {
    const isLeftOut = ([, tool]) => !tool.hidden && !tool.offsetParent;
    return Object.entries(this.#tools).filter(isLeftOut).map(([command, { ariaLabel }]) => ({ command, label: ariaLabel }));
  }

  setTouchKeys(sides) {
    sides.forEach((keys, side) => this.#thumbs[side].replaceChildren(...keys));
    this.arrange();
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

  /** A passing note. It lies on the bar, and lets taps through. */
  say(text = "") {
    this.#note.textContent = text;
    this.#note.hidden = !text;
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => (this.#note.hidden = true), NOTE_MILLISECONDS + 40 * text.length);
  }

  /** Covers the picture; with no title, uncovers it. */
  curtain(title, ...contents) {
    this.#cover(this.#curtain, title, contents);
  }

  /** The same, over whatever the curtain says, while the game is kept waiting. */
  wait(title, ...contents) {
    this.#cover(this.#waiting, title, contents);
  }

  #cover(element, title, contents) {
    const hadFocus = element.matches(":focus-within");
    element.hidden = !title;
    element.replaceChildren(make("div", {}, make("h2", {}, title), contents));
    if (hadFocus) this.focus();
  }

  /** Takes away all that was said of a game. */
  clear() {
    this.closePanel();
    this.say();
    this.wait();
    for (const notice of [this.warning, this.trouble]) notice.show("");
  }

  showPanel(name, title, contents) {
    this.openPanel = name;
    this.say();
    const close = button(icon("close"), () => this.closePanel(), { class: "tool", "aria-label": "Close" });
    this.#panel.replaceChildren(make("header", {}, make("h2", {}, title), close), make("div", { class: "contents" }, contents));
    Object.assign(this.#panel, { hidden: false, ariaLabel: title }).focus({ preventScroll: true });
  }

  closePanel() {
    if (!this.openPanel) return;
    this.openPanel = undefined;
    this.#panel.hidden = true;
    this.focus();
  }
}
