import { button, make, thumbnail } from "../player/dom.js";
import { gameKey, newestSave } from "../player/storage.js";
import { demos, forget, remembered } from "./library.js";

function card({ href, picture, engine, title, about, goesOn }, extra) {
  return make(
    "li",
    {},
    make("a", { href, class: "poster", tabindex: -1, "aria-hidden": "true" }, picture),
    make("div", { class: "words" }, make("small", {}, engine), make("h3", {}, title), about && make("p", {}, about)),
    make("div", { class: "actions" }, make("a", { href, class: "button strong" }, goesOn ? "Continue" : "Play"), extra),
  );
}

async function demoCard({ engine, engine_title, fingerprint, title, about }) {
  const goesOn = await newestSave(gameKey({ engine, fingerprint }));
  const picture = make("img", { src: `demos/${engine}.png`, alt: "" });
  const tour = make("a", { href: `#tour=${engine}`, class: "button" }, "Watch the tour");
  return card({ href: `#demo=${engine}`, picture, engine: engine_title, title, about, goesOn }, tour);
}

async function gameCard({ key, engineTitle, title }) {
  const goesOn = await newestSave(key);
  const picture = goesOn?.picture && thumbnail(goesOn.picture);
  const remove = button("Remove", () => forget(key).then(fillShelves), { title: "Forgets the files. Saves are kept." });
  return card({ href: `#game=${key}`, picture, engine: engineTitle, title, goesOn }, remove);
}

export async function fillShelves() {
  const fill = async (id, items, card) => {
    const cards = await Promise.all((await items).map(card));
    document.querySelector(`#${id} ul`).replaceChildren(...cards);
    document.getElementById(id).hidden = cards.length === 0;
  };
  await Promise.all([fill("demos", demos, demoCard), fill("yours", remembered(), gameCard)]);
}
