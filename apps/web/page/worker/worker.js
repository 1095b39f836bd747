// Runs the module, off the page's thread. Each message calls one of `calls`, and gets one answer.

import { setFiles } from "./files.js";
import init, { Title } from "./greenroom_web.js";

const module = init();
let memory, title, session;
/** Buffers of the answer under way, which are handed over and not copied. */
let handedOver = [];

function pixelsAt({ address, width, height }) {
  const pixels = new Uint8ClampedArray(memory.buffer, address, width * height * 4).slice();
  handedOver.push(pixels.buffer);
  return { pixels, width, height };
}

function frame() {
  const frame = JSON.parse(session.frame());
  frame.picture = pixelsAt(frame.picture);
  frame.pointer.picture &&= pixelsAt(frame.pointer.picture);
  frame.sound = session.take_sound();
  frame.changedFiles = frame.changedFiles.map((name) => ({ name, contents: session.take_changed_file() }));
  for (const { name, contents } of frame.changedFiles) title.set_own_file(name, contents);
  return frame;
}

const calls = {
  open({ files, beside }) {
    setFiles(files.map((file) => file.blob), beside);
    const paths = files.map((file) => file.path);
    title = paths.length === 1 ? Title.file(paths[0].split("/").pop()) : Title.folder(paths);
    return JSON.parse(title.identity());
  },

  setOwnFiles(files) {
    for (const { name, contents } of files) title.set_own_file(name, contents);
  },

  /** If it fails, the session before it goes on. */
  start(script, save) {
    const next = title.start(script, save);
    session?.free();
    session = next;
    session.keep_rewind();
    return { controls: JSON.parse(session.controls()), frame: frame() };
  },

  /** One tick for each item, which holds its input. */
  step(ticks) {
    for (const lines of ticks) session.step(lines);
    return frame();
  },

  rewind(ticks) {
    session.rewind(ticks);
    return frame();
  },

  /** In a session of its own. */
  run(script, { save, traced }) {
    const run = title.start(script, save);
    try {
      return { trace: run.run_script(traced), save: run.save() };
    } finally {
      run.free();
    }
  },

  stopReplaying: () => session.stop_replaying(),
  starts: () => JSON.parse(session.starts()),
  state: () => JSON.parse(session.state()),
  save: () => session.save(),
};

self.onmessage = async ({ data: { id, call, values } }) => {
  try {
    ({ memory } = await module);
    handedOver = [];
    const value = calls[call](...values);
    self.postMessage({ id, value }, handedOver);
  } catch (error) {
    // The module throws its own errors as text, and explains a panic in a plain Error. Anything but text
    // has left it in an unknown state.
    const isOwn = typeof error === "string";
    const isExplained = error?.name === "Error";
    const message = isOwn ? error : isExplained ? error.message : `The player has failed: ${error}`;
    self.postMessage({ id, error: message, fatal: !isOwn });
  }
};
