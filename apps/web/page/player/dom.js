// Every element is made here, and no markup is ever parsed, so a name from a game can only be text.

/** `on...` properties are listeners; the rest are attributes. Children that are `false` or missing are left out. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  rewind: "M11 6v12l-8-6zM21 6v12l-8-6z",
  forward: "M13 6v12l8-6zM3 6v12l8-6z",
  step: "M6 6v12l9-6zM19 6v12",
  saves: "M6 3h12v18l-6-4.5L6 21z",
  starts: "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
  controls: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14.5h8",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  problems: "M12 4l9 16H3zM12 10v4M12 17h.1",
  full: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  more: "M5 12a1 1 0 1 0 .1 0M12 12a1 1 0 1 0 .1 0M19 12a1 1 0 1 0 .1 0",
  close: "M6 6l12 12M18 6L6 18",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const button = (label, onclick, properties) => make("button", { type: "button", onclick, ...properties }, label);

/** A button that asks for files, and the input behind it. */
export function chooser(label, take, properties) {
  const input = make("input", { type: "file", hidden: true, onchange: () => take([...input.files]), ...properties });
  return [button(label, () => input.click()), input];
}

/** Whether the player that holds this element has the keys. Until it has, a finger on it scrolls the page. */
export const isChosen = (element) => element.getRootNode().activeElement !== null;

/** For what fingers play on. Chromium takes a flick that is left to it for a fling, and then ignores the next tap. */
export function keepGestures(element) {
  element.addEventListener("touchmove", (event) => isChosen(element) && event.cancelable && event.preventDefault(), { passive: false });
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** Calls `change(true)` while a finger, the mouse or a key holds the element down, and then `change(false)`. */
export function whileHeld(element, change) {
  const set = (down) => {
    if (element.classList.contains("down") !== down) change(element.classList.toggle("down", down));
  };
  let mayBeSwipe = false;
  element.addEventListener("pointerup", () => mayBeSwipe && [true, false].forEach(set));
  element.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    mayBeSwipe = event.pointerType === "touch" && !isChosen(element);
    if (mayBeSwipe) return;
    element.setPointerCapture(event.pointerId);
    set(true);
  });
  element.addEventListener("keydown", ({ key }) => [" ", "Enter"].includes(key) && set(true));
  for (const type of ["lostpointercapture", "keyup", "blur"]) element.addEventListener(type, () => set(false));
  keepGestures(element);
  return element;
}

/** A picture that lets go of its blob once it is shown. */
export function thumbnail(blob) {
  const src = URL.createObjectURL(blob);
  return make("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) });
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function playTime(tick) {
  const seconds = Math.floor(tick / 60);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
