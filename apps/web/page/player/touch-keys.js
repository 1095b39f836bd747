import { button, make, whileHeld } from "./dom.js";
import { keyLabel } from "./keyboard.js";
import { ARROWS } from "./scheme.js";

/** A script that asks whether a key is down may ask seldom, so a tap must outlast the finger. */
const LINGERING_TICKS = 30;
/** What a game may want, though its scripts do not show it. */
const COMMON_KEYS = ["space", "enter", "escape", "shift", "control", "alt"];

function keyButton(input, { key, label, lingers }) {
  const holder = `screen ${key}`;
  const element = make(
    "button",
    { type: "button", class: "key", "data-key": key, tabindex: -1, "aria-label": label ? `${label} (${key})` : key },
    make("b", {}, keyLabel(key)),
    label && make("small", {}, label),
  );
  return whileHeld(element, (down) => {
    if (down) input.press(holder, key);
    else if (lingers) input.releaseAfter(holder, LINGERING_TICKS);
    else input.release(holder);
  });
}

function stick(input, keys) {
  const knob = make("div", { class: "knob" });
  const element = make("div", { class: "stick", role: "img", "aria-label": "Stick" }, keys.map((key) => make("small", {}, keyLabel(key))), knob);
  const tilt = (across, down) => {
    input.stick(across, down);
    knob.style.translate = `${across * 60}% ${down * 60}%`;
  };
  const follow = ({ clientX, clientY }) => {
    if (!element.classList.contains("down")) return;
    const { left, top, width } = element.getBoundingClientRect();
    const [across, down] = [clientX - left, clientY - top].map((at) => (at - width / 2) / (width * 0.35));
    const excess = Math.max(Math.hypot(across, down), 1);
    tilt(across / excess, down / excess);
  };
  whileHeld(element, (down) => (down ? input.onpress() : tilt(0, 0)));
  for (const type of ["pointerdown", "pointermove"]) element.addEventListener(type, follow);
  return element;
}

/** Brings up the phone's own keyboard, which says only what text it has changed. */
function typing(input) {
  const tap = (key) => {
    input.press("typing", key);
    input.release("typing");
  };
  // Never empty, or Backspace would go unreported.
  let before = " ";
  const field = make("input", { class: "typing", autocapitalize: "off", autocomplete: "off", tabindex: -1, "aria-label": "Text for the game" });
  field.addEventListener("input", () => {
    const [old, now] = [[...before], [...field.value]];
    const kept = [...old, null].findIndex((character, index) => character !== now[index]);
    old.slice(kept).forEach(() => tap("backspace"));
    if (now.length > kept) input.type(now.slice(kept).join(""));
    before = field.value ||= " ";
  });
  field.addEventListener("keydown", ({ key }) => key === "Enter" && tap("enter"));
  const open = () => {
    field.value = before = " ";
    field.focus();
    field.setSelectionRange(1, 1);
  };
  return [button(make("b", {}, "Type…"), open, { class: "key", tabindex: -1 }), field];
}

/** The on-screen keys, for the left thumb and for the right. `seek(keys)` asks for more of them. */
export function touchKeys(input, scheme, seek) {
  const { points, isOpenEnded, arrows, buttons } = scheme;
  const shown = [...arrows, ...buttons.map(({ key }) => key)];
  const more = isOpenEnded ? [...ARROWS, ...COMMON_KEYS].filter((key) => !shown.includes(key)) : [];
  const directions = arrows.map((key) => keyButton(input, { key }));
  return [
    points ? [make("div", { class: "arrows", hidden: arrows.length === 0 }, directions)] : [stick(input, scheme.stick)],
    [
      ...buttons.map((key) => keyButton(input, key)),
      ...typing(input),
      ...(more.length > 0 ? [button(make("b", {}, "More keys"), () => seek(more), { class: "key", tabindex: -1 })] : []),
    ],
  ];
}
