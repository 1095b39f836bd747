/** The player's own keys. With Shift held, they go to the game. */
export const HOT_KEYS = {
  F1: { command: "controls", label: "Controls" },
  F2: { command: "saves", label: "Saves" },
  F5: { command: "quickSave", label: "Quick save" },
  F6: { command: "rewind", label: "Hold to rewind", held: true },
  F7: { command: "forward", label: "Hold to fast-forward", held: true },
  F8: { command: "quickLoad", label: "Quick load" },
  F9: { command: "pause", label: "Pause" },
  F10: { command: "step", label: "Step one tick", repeats: true },
  F11: { command: "fullScreen", label: "Full screen" },
};

/** What each key types on a US keyboard, which is the layout that engines know. */
const SIGNS = {
  space: "  ", minus: "-_", equals: "=+", comma: ",<", period: ".>", slash: "/?", backslash: "\\|",
  semicolon: ";:", quote: "'\"", backquote: "`~", leftbracket: "[{", rightbracket: "]}",
  ...Object.fromEntries([...")!@#$%^&*("].map((shifted, digit) => [digit, digit + shifted])),
};
const NAMED = /^(up|down|left|right|enter|escape|tab|backspace|delete|insert|home|end|pageup|pagedown|shift|control|alt|command|f[1-9]|f1[0-2])$/;

/** The game's key for an event, unless what it types must go as text. */
function gameKey({ key, shiftKey }) {
  const name = key.toLowerCase().replace("arrow", "").replace("meta", "command");
  if (NAMED.test(name) || /^[a-z]$/.test(name)) return name;
  return Object.keys(SIGNS).find((sign) => SIGNS[sign][Number(shiftKey)] === key);
}

export function keyLabel(key) {
  const labels = { up: "↑", down: "↓", left: "←", right: "→", mouse: "Click", mouse2: "Right click", pageup: "PgUp", pagedown: "PgDn", escape: "Esc", control: "Ctrl", backspace: "⌫", delete: "Del", insert: "Ins", command: "Cmd", space: "Space" };
  return labels[key] ?? SIGNS[key]?.[0] ?? key[0].toUpperCase() + key.slice(1);
}

const hotKey = ({ key, shiftKey, ctrlKey, altKey, metaKey }) => !(shiftKey || ctrlKey || altKey || metaKey) && HOT_KEYS[key];

/** They work wherever the focus is within `element`. */
export function listenToHotKeys(element, run) {
  element.addEventListener("keydown", (event) => {
    const hot = hotKey(event);
    if (!hot) return;
    event.preventDefault();
    if (hot.repeats || !event.repeat) run(hot.command, true);
  });
  element.addEventListener("keyup", ({ key }) => HOT_KEYS[key]?.held && run(HOT_KEYS[key].command, false));
  element.addEventListener("focusout", () => Object.values(HOT_KEYS).forEach(({ command, held }) => held && run(command, false)));
}

/** Keys reach the game only while `element` has the focus. `scheme()` is that of the game being played. */
export function listenToKeyboard(element, input, scheme) {
  element.addEventListener("keydown", (event) => {
    // Shift and Tab is always a way out, for those who have only a keyboard.
    const movesOn = event.key === "Tab" && (event.shiftKey || !scheme().usesTab);
    if (movesOn || event.metaKey || event.key === "F12" || hotKey(event)) return;
    event.preventDefault();
    const key = gameKey(event);
    if (key) input.press(event.code, key);
    else if ([...event.key].length === 1) input.type(event.key);
  });
  element.addEventListener("keyup", (event) => input.release(event.code));
  element.addEventListener("blur", () => input.releaseAll());
}
