import { make } from "./dom.js";

const CURSORS = { arrow: "default", text: "text", crosshair: "crosshair", cell: "cell", wait: "wait", hand: "pointer", captured: "crosshair" };
const MOST_ENLARGED_WIDTH = 2560;

function paint(canvas, { pixels, width, height }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (pixels.length > 0) canvas.getContext("2d").putImageData(new ImageData(pixels, width, height), 0, 0);
}

const blobOf = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type));

/** The game's picture, fitted to the stage, and the pointer over it. */
export class Screen {
  /** In the game's own pixels. */
  #picture = make("canvas", { width: 640, height: 480 });
  #canvas = make("canvas", { class: "picture", role: "img", "aria-label": "The game" });
  #cursor = make("canvas", { class: "cursor", hidden: true });
  #ring = make("div", { class: "cursor ring", hidden: true });
  #aspect = 4 / 3;
  #scaling = "sharp";
  #box = { left: 0, top: 0, width: 0, height: 0 };
  #pointer = { kind: "arrow" };
  #pointed;
  element = make("div", { class: "screen", tabindex: 0, role: "application", "aria-label": "Game" }, this.#canvas, this.#cursor, this.#ring);
  /** Called when the picture's shape has changed. */
  onshape = () => {};

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  get size() {
    return [this.#picture.width, this.#picture.height];
  }

  get aspect() {
    return this.#aspect;
  }

  /** Whether the game wants motion, and not a place. */
  get captures() {
    return this.#pointer.kind === "captured";
  }

  set scaling(scaling) {
    this.#scaling = scaling;
    this.#fit();
  }

  show({ picture, aspect, pointer }) {
    if (picture.pixels.length === 0) return;
    const shape = () => `${this.size} ${this.#aspect}`;
    const before = shape();
    paint(this.#picture, picture);
    this.#aspect = aspect ?? picture.width / picture.height;
    this.#pointer = pointer;
    if (pointer.picture) paint(this.#cursor, pointer.picture);
    this.element.style.cursor = CURSORS[pointer.kind] ?? "none";
    if (shape() === before) this.#draw();
    else {
      this.onshape();
      this.#fit();
    }
    this.#placeCursor();
  }

  /** `by` is "mouse", "touch" or "gamepad"; nothing, if the pointer has left. */
  pointAt(place, by) {
    this.#pointed = by && { place, by };
    this.#placeCursor();
  }

  /** The game's pixel nearest an event. */
  pixelAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const along = (part, size) => Math.min(Math.max(Math.floor(part * size) || 0, 0), size - 1);
    return [along((clientX - left) / width, this.#picture.width), along((clientY - top) / height, this.#picture.height)];
  }

  png() {
    return blobOf(this.#picture, "image/png");
  }

  #fit() {
    const [{ clientWidth, clientHeight }, [columns, rows]] = [this.element, this.size];
    let scale = (Math.min(clientHeight, clientWidth / this.#aspect) * devicePixelRatio) / rows;
    if (this.#scaling === "whole" && scale > 1) scale = Math.floor(scale);
    const height = (scale * rows) / devicePixelRatio;
    const width = height * this.#aspect;
    this.#box = { left: Math.floor((clientWidth - width) / 2), top: Math.floor((clientHeight - height) / 2), width, height };
    for (const [name, value] of Object.entries(this.#box)) this.#canvas.style[name] = `${value}px`;
    this.#canvas.style.imageRendering = this.#scaling === "whole" && scale >= 1 ? "pixelated" : "auto";
    // Whole steps first and smoothing after keep pixels both sharp and even.
    const steps = this.#scaling === "sharp" ? Math.min(Math.ceil(scale), Math.floor(MOST_ENLARGED_WIDTH / columns)) || 1 : 1;
    Object.assign(this.#canvas, { width: columns * steps, height: rows * steps });
    this.#draw();
  }

  #draw() {
    const context = this.#canvas.getContext("2d", { alpha: false });
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#picture, 0, 0, this.#canvas.width, this.#canvas.height);
  }

  #placeCursor() {
    const { kind, hotSpot = [0, 0] } = this.#pointer;
    this.#cursor.hidden = !this.#pointed || kind !== "custom";
    this.#ring.hidden = this.#pointed?.by !== "gamepad" || kind === "custom" || this.captures;
    if (!this.#pointed) return;
    const [{ left, top, width, height }, [x, y]] = [this.#box, this.#pointed.place];
    const [across, down] = [width / this.#picture.width, height / this.#picture.height];
    const place = `translate(${left + x * across}px, ${top + y * down}px)`;
    this.#ring.style.transform = place;
    this.#cursor.style.transform = `${place} scale(${across}, ${down}) translate(${-hotSpot[0]}px, ${-hotSpot[1]}px)`;
  }
}
