// What opens over the game. Each gives its contents.

import { button, chooser, make, playTime, thumbnail } from "./dom.js";
import { padButtons } from "./gamepads.js";
import { HOT_KEYS, keyLabel } from "./keyboard.js";
import { gestures } from "./scheme.js";
import { SCALINGS } from "./storage.js";

const MOST_STARTS_SHOWN = 200;

function age(time) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  const [unit, length] = [["day", 1440], ["hour", 60], ["minute", 1]].find(([, length]) => minutes >= length) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(minutes / length), unit) : "just now";
}

function slotCard({ name, label, isAutomatic, tick, error, save }, commands) {
  const row = make("div", { class: "row" });
  const ask = (question, act) => () => row.replaceChildren(button(question, act, { class: "asking" }), button("Keep", offer));
  const saveHere = () => commands.save(name);
  const offer = () =>
    row.replaceChildren(
      ...[
        save && !error && button("Load", () => commands.load(name), { class: "strong" }),
        !isAutomatic && button("Save", save ? ask("Replace?", saveHere) : saveHere),
        save && button("Export", () => commands.export({ bytes: save.bytes, label, tick })),
        save && button("×", ask("Delete?", () => commands.remove(name)), { class: "remove", "aria-label": "Delete", title: "Delete" }),
      ].filter(Boolean),
    );
  offer();
  return make(
    "li",
    { "data-slot": isAutomatic ? "auto" : name.replace("slot-", "") },
    save?.picture ? thumbnail(save.picture) : make("div", { class: "empty" }, save ? "No picture" : "Empty"),
    make("b", {}, label, tick !== null && make("span", {}, playTime(tick))),
    make("small", {}, error ?? (save ? age(save.time) : "\u00a0")),
    row,
  );
}

export function savesPanel(slots, commands) {
  const list = (slots) => make("ul", { class: "slots" }, slots.map((slot) => slotCard(slot, commands)));
  const [newest, ...others] = slots.filter((slot) => slot.isAutomatic);
  return [
    list([newest, ...slots.filter((slot) => !slot.isAutomatic)].filter(Boolean)),
    make("div", { class: "row" }, chooser("Import a save…", ([file]) => commands.import(file)), button("Start over", () => commands.restart())),
    make("p", {}, "Saves stay in this browser. An exported one opens on the desktop too, and the other way round."),
    others.length > 0 && make("h3", {}, "Other runs, and earlier moments"),
    others.length > 0 && list(others),
  ];
}

export function startsPanel(starts, commands) {
  const list = make("ul", { class: "starts" });
  const fill = (search) => {
    const words = search.toLowerCase().split(/\s+/);
    const found = starts.filter(({ name, detail }) => words.every((word) => `${name} ${detail}`.toLowerCase().includes(word)));
    const item = ({ name, detail }) => {
      // A number, such as `jump:1`, says less than its description.
      const [first, second] = detail && /^(\w+:)?\d+$/.test(name) ? [detail, name] : [name, detail];
      return make("li", {}, button(make("span", {}, make("b", {}, first), make("small", {}, second)), () => commands.restart(name)));
    };
    const rest = found.length - MOST_STARTS_SHOWN;
    const note = found.length === 0 ? "Nothing matches." : rest > 0 && `And ${rest} more.`;
    list.replaceChildren(...found.slice(0, MOST_STARTS_SHOWN).map(item), note ? make("li", {}, make("p", {}, note)) : "");
  };
  fill("");
  return [make("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: ({ target }) => fill(target.value) }), list];
}

export function morePanel(tools, commands) {
  const item = ({ command, label }) => make("li", {}, button(label, () => commands[command]()));
  return make("ul", { class: "menu" }, tools.map(item));
}

export function parametersPanel(asked, given, apply) {
  const valueOf = (name) => Object.entries(given).findLast(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
  const field = (name) =>
    make("label", { class: "field" }, make("span", {}, name), make("input", { type: "text", name, value: valueOf(name), autocapitalize: "off", spellcheck: "false" }));
  const submit = (event) => {
    event.preventDefault();
    apply(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value)));
  };
  return [
    make("p", {}, "The page that showed this game gave it these values. They stand in that page's source, in its <object> or <embed>."),
    make("form", { onsubmit: submit }, asked.map(field), make("div", { class: "row" }, make("button", { class: "strong" }, "Start with these"))),
  ];
}

export function touchPanel(controls, scheme, turnsWithMouse) {
  const row = ([what, action]) => make("tr", {}, make("td", {}, make("kbd", {}, what)), make("td", {}, action[0].toUpperCase() + action.slice(1)));
  const keyRow = (key) => [keyLabel(key), controls.find(({ keys }) => keys.includes(key))?.action ?? "A key that the game looks for"];
  const keys = [...(scheme.points ? scheme.arrows : []), ...scheme.buttons.map(({ key }) => key)];
  const rows = [...gestures(scheme, turnsWithMouse), ...keys.map(keyRow), ["Type…", "Bring up the keyboard"]];
  return [make("table", { class: "gestures" }, rows.map(row)), make("p", {}, "Hold the bar's arrows to rewind or to fast-forward.")];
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

export function settingsPanel({ volume, scaling, touchKeys }, change, commands, takesParameters) {
  const field = (name, control) => make("label", { class: "field" }, make("span", {}, name), control);
  const scalings = Object.entries(SCALINGS).map(([value, name]) => make("option", { value, selected: value === scaling }, name));
  return [
    field("Volume", make("input", { type: "range", min: 0, max: 1, step: 0.05, value: volume, oninput: ({ target }) => change({ volume: Number(target.value) }) })),
    field("Scaling", make("select", { onchange: ({ target }) => change({ scaling: target.value }) }, scalings)),
    field("On-screen keys", make("input", { type: "checkbox", checked: touchKeys, onchange: ({ target }) => change({ touchKeys: target.checked }) })),
    make("div", { class: "row" }, button("Take a screenshot", commands.screenshot), takesParameters && button("Parameters…", commands.parameters)),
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
