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
  const labels = { up: "↑", down: "↓", left: "←", right: "→", mouse: "Click", mouse2: "Right click", pageup: "PgUp", pagedown: "PgDn", escape: "Esc", control: "Ctrl", space: "Space" };
  return labels[key] ?? SIGNS[key]?.[0] ?? key[0].toUpperCase() + key.slice(1);
}

/** Keys reach the game only while `element` has the focus. */
export function listenToKeyboard(element, input, commands) {
  element.addEventListener("keydown", (event) => {
    const hot = !event.shiftKey && !event.ctrlKey && HOT_KEYS[event.key];
    // Shift and Tab is the way out for those who have only a keyboard.
    const isBrowsers = event.metaKey || event.key === "F12" || (event.key === "Tab" && event.shiftKey);
    if (isBrowsers) return;
    event.preventDefault();
    if (hot) return void ((hot.repeats || !event.repeat) && commands[hot.command](true));
    const key = gameKey(event);
    if (key) input.press(event.code, key);
    else if ([...event.key].length === 1) input.type(event.key);
  });
  element.addEventListener("keyup", (event) => {
    if (HOT_KEYS[event.key]?.held) commands[HOT_KEYS[event.key].command](false);
    input.release(event.code);
  });
  element.addEventListener("blur", () => {
    input.releaseAll();
    for (const { command, held } of Object.values(HOT_KEYS)) if (held) commands[command](false);
  });
}
