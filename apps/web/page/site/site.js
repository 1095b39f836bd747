// The page: a lobby of games, and a theatre that plays the one which the address names.

import "../greenroom-player.js";
import { stemOf } from "../player/lacks.js";
import { Link } from "../player/link.js";
import { fromDrop, fromFiles, isSave } from "../player/sources.js";
import { gameKey } from "../player/storage.js";
import { demoSource, demoTour, demos, fullerCopy, recall, remember } from "./library.js";
import { fillShelves } from "./shelves.js";

const byId = (id) => document.getElementById(id);
const player = document.querySelector("greenroom-player");

function showTheatre(isShown, title = "", engine = "") {
  byId("theatre").hidden = !isShown;
  byId("lobby").hidden = isShown;
  byId("told").textContent = "";
  byId("title").textContent = title;
  byId("engine").textContent = engine;
  document.title = title ? `${title} · Greenroom` : "Greenroom";
}

/** Gives the game's identity. If it fails, the player has said why. */
async function play(source, { title, ...options } = {}) {
  showTheatre(true, title);
  const identity = await player.open(source, options).catch(() => undefined);
  if (!identity) return undefined;
  showTheatre(true, title ?? identity.title, identity.engineTitle);
  player.focus();
  return identity;
}

async function followAddress() {
  const [kind, name] = location.hash.slice(1).split("=");
  if (kind === "game" && name) {
    const identity = await play(() => recall(name));
    // An earlier release shelved it under another fingerprint.
    if (identity && gameKey(identity) !== name) history.replaceState(null, "", `#game=${remember(identity, await recall(name), name)}`);
    return undefined;
  }
  const demo = name && (await demos).find(({ engine }) => engine === name);
  if (demo) return play(demoSource(demo), { title: demo.title, script: kind === "tour" ? await demoTour(demo) : undefined });
  showTheatre(false);
  await player.close();
  return fillShelves();
}

/** Why these files are no game, if they are none. */
async function refusalOf(source) {
  const link = new Link(Infinity);
  return link.call("open", source).then(() => undefined, ({ message }) => message).finally(() => link.close());
}

async function bring(source) {
  const [first, second] = source.files;
  const wants = await player.wants().catch(() => undefined);
  const tell = (text) => (wants ? player.say(text) : (showTheatre(false), (byId("told").textContent = text)));
  if (!first) return tell("That folder has no files in it.");
  if (!second && (await isSave(first.blob))) {
    return wants ? player.importSave(first.blob) : tell(`${first.path} is a save. Open its game, and then drop the save on that.`);
  }
  if (wants) {
    const isWanted = ({ path }) => wants.files.some((name) => stemOf(name) === stemOf(path));
    if (location.hash.startsWith("#game=") && source.files.some(isWanted)) return player.add(source.files);
    // A game that is running makes way only for another.
    const refusal = await refusalOf(source);
    if (refusal) return tell(refusal);
  }
  history.pushState(null, "", "#game");
  const identity = await play(source, { choose: async (identity) => (source = (await fullerCopy(identity, source)) ?? source) });
  if (identity) history.replaceState(null, "", `#game=${remember(identity, source)}`);
}

for (const name of ["files", "folder"]) {
  const chooser = byId(name);
  byId(`choose-${name}`).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    bring(fromFiles(chooser.files));
    chooser.value = "";
  });
}

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dragging"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  bring(await fromDrop(event.dataTransfer));
});
player.addEventListener("amended", ({ detail: { identity, source } }) => {
  const [kind, key] = location.hash.slice(1).split("=");
  if (kind === "game") history.replaceState(null, "", `#game=${remember(identity, source, key === gameKey(identity) ? undefined : key)}`);
});
// So that a reload goes on with the player's own game.
player.addEventListener("takenover", () => history.replaceState(null, "", location.hash.replace("#tour=", "#demo=")));
addEventListener("hashchange", followAddress);
followAddress();
// The site works without it, though only online.
navigator.serviceWorker?.register("offline.js").catch(() => {});
