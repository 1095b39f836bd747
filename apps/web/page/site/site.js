// The page: a lobby of games, and a theatre that plays the one which the address names.

import "../greenroom-player.js";
import { fromDrop, fromFiles, isSave } from "../player/sources.js";
import { gameKey } from "../player/storage.js";
import { demoSource, demoTour, demos, fullerCopy, recall, remember } from "./library.js";
import { fillShelves } from "./shelves.js";

const byId = (id) => document.getElementById(id);
const player = document.querySelector("greenroom-player");

function showTheatre(isShown, title = "", engine = "") {
  byId("theatre").hidden = !isShown;
  byId("lobby").hidden = isShown;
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

async function bring(source) {
  const [first, second] = source.files;
  if (!first) return;
  if (!second && player.tick > 0 && (await isSave(first.blob))) return player.importSave(first.blob);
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
// So that a reload goes on with the player's own game.
player.addEventListener("takenover", () => history.replaceState(null, "", location.hash.replace("#tour=", "#demo=")));
addEventListener("hashchange", followAddress);
followAddress();
