// What a game lacks, in words, with what the visitor can do about it.

import { nameAt } from "./addresses.js";
import { button, chooser } from "./dom.js";
import { fromFiles } from "./sources.js";

const MOST_NAMES = 4;

/** A script may name a file by another ending than it was published with. */
export const stemOf = (name) => name.toLowerCase().replace(/^.*\/|\.[^.]*$/g, "");

function listed(names) {
  const rest = names.length - MOST_NAMES;
  return new Intl.ListFormat("en-GB").format(rest > 1 ? [...names.slice(0, MOST_NAMES), `${rest} more`] : names);
}

export class Lacks {
  #misses = [];
  /** As the module last gave them. */
  wants = { files: [], content: [], parameters: [], keys: [] };

  noteMiss(miss) {
    this.#misses.push(miss);
  }

  #missOf(name) {
    return this.#misses.find(({ address }) => stemOf(nameAt(address)) === stemOf(name));
  }

  /** `stuck` is the module's own account, if it has one. Gives nothing while all is well. */
  sentence(stuck) {
    const refusal = this.#misses.find(({ isAbsent }) => !isAbsent);
    if (refusal) return `${nameAt(refusal.address)} did not come from ${refusal.address}: ${refusal.cause}.`;
    const { content, files } = this.wants;
    const names = content.length > 0 ? content : files.filter((name) => stuck?.includes(name));
    const miss = names.map((name) => this.#missOf(name)).find(Boolean);
    const published = names.map((name) => (this.#missOf(name) ? nameAt(this.#missOf(name).address) : name));
    const lacking = !stuck && names.length > 0 && `The game lacks ${listed(published)}.`;
    const sought = miss && `${nameAt(miss.address)} was sought at ${miss.address}, and ${miss.cause}.`;
    return [stuck, lacking, sought].filter(Boolean).join(" ");
  }

  remedies(source, commands) {
    const { files, parameters } = this.wants;
    const add = (chosen) => commands.add(fromFiles(chosen).files);
    const takesFiles = files.length > 0 && !source.beside;
    return [
      parameters.length > 0 && button("Parameters…", commands.parameters),
      takesFiles && chooser("Add files…", add, { multiple: true }),
      takesFiles && chooser("Add a folder…", add, { webkitdirectory: true }),
      this.#misses.length > 0 && button("Try again", commands.retry),
    ].flat();
  }
}
