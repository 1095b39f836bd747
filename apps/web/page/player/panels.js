// What opens over the game. Each gives its contents.

import { button, make, playTime, thumbnail } from "./dom.js";
import { padButtons } from "./gamepads.js";
import { HOT_KEYS, keyLabel } from "./keyboard.js";
import { SCALINGS, saves } from "./storage.js";

const SLOTS = { auto: "Automatic", quick: "Quick save", 1: "Slot 1", 2: "Slot 2", 3: "Slot 3", 4: "Slot 4" };
const MOST_STARTS_SHOWN = 200;

export async function savesPanel(key, commands) {
  const kept = await saves.all(key);
  const slot = (slot, name) => {
    const save = kept.find((save) => save.slot === slot);
    const when = save && new Date(save.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return make(
      "li",
      { "data-slot": slot },
      save?.picture ? thumbnail(save.picture) : make("div", { class: "empty" }, "Empty"),
      make("b", {}, name, save && make("span", {}, playTime(save.tick))),
      make("small", {}, when || "\u00a0"),
      make(
        "div",
        { class: "row" },
        save && button("Load", () => commands.load(save.bytes), { class: "strong" }),
        slot in SLOTS && slot !== "auto" && button("Save", () => commands.save(slot)),
        save && button("Export", () => commands.export(save.bytes)),
      ),
    );
  };
  const chooser = make("input", { type: "file", hidden: true, onchange: () => commands.import(chooser.files[0]) });
  const order = ["auto", "quick", "1", "2", "3", "4"];
  const isAside = kept.some((save) => save.slot === "aside");
  return [
    make("ul", { class: "slots" }, order.map((name) => slot(name, SLOTS[name])), isAside && slot("aside", "Would not load")),
    make("div", { class: "row" }, button("Import a save…", () => chooser.click()), button("Start over", () => commands.restart()), chooser),
    make("p", {}, "Saves stay in this browser. An exported one opens on the desktop too, and the other way round."),
  ];
}

export function startsPanel(starts, commands) {
  const list = make("ul", { class: "starts" });
  const fill = (search) => {
    const words = search.toLowerCase().split(/\s+/);
    const found = starts.filter(({ name, detail }) => words.every((word) => `${name} ${detail}`.toLowerCase().includes(word)));
    const item = ({ name, detail }) =>
      make("li", {}, button(make("span", {}, make("b", {}, name), make("small", {}, detail)), () => commands.restart(name)));
    const rest = found.length - MOST_STARTS_SHOWN;
    const note = found.length === 0 ? "Nothing matches." : rest > 0 && `And ${rest} more.`;
    list.replaceChildren(...found.slice(0, MOST_STARTS_SHOWN).map(item), note ? make("li", {}, make("p", {}, note)) : "");
  };
  fill("");
  return [make("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: ({ target }) => fill(target.value) }), list];
}

export function controlsPanel(controls, scheme) {
  const row = (keys, action, pad) =>
    make("tr", {}, make("td", {}, keys.map((key) => make("kbd", {}, key))), make("td", {}, action), make("td", {}, pad));
  const onPad = (keys) => padButtons(scheme).find(({ key }) => keys.includes(key))?.name ?? (keys.includes("up") && "D-pad");
  const ownOnPad = { rewind: "LT", forward: "RT", pause: "Start" };
  const heading = (title) => make("tr", {}, make("th", { colspan: 2 }, title), make("th", {}, "Gamepad"));
  return [
    make(
      "table",
      {},
      heading("The game"),
      controls.map(({ keys, action }) => row(keys.map(keyLabel), action, onPad(keys))),
      heading("The player"),
      Object.entries(HOT_KEYS).map(([key, { label, command }]) => row([key], label, ownOnPad[command])),
    ),
    make("p", {}, "With Shift held, the player's keys go to the game. Shift and Tab leaves the picture."),
  ];
}

export function settingsPanel({ volume, scaling, touchKeys }, change, commands) {
  const field = (name, control) => make("label", { class: "field" }, make("span", {}, name), control);
  const scalings = Object.entries(SCALINGS).map(([value, name]) => make("option", { value, selected: value === scaling }, name));
  return [
    field("Volume", make("input", { type: "range", min: 0, max: 1, step: 0.05, value: volume, oninput: ({ target }) => change({ volume: Number(target.value) }) })),
    field("Scaling", make("select", { onchange: ({ target }) => change({ scaling: target.value }) }, scalings)),
    field("On-screen keys", make("input", { type: "checkbox", checked: touchKeys, onchange: ({ target }) => change({ touchKeys: target.checked }) })),
    make("div", { class: "row" }, button("Take a screenshot", commands.screenshot)),
  ];
}

export function problemsPanel({ problems, printed }) {
  return [
    make("p", {}, "Play has gone on past each of these."),
    make("ul", { class: "problems" }, problems.map((problem) => make("li", {}, problem))),
    printed && make("h3", {}, "What the game printed"),
    printed && make("pre", {}, printed),
  ];
}
