// What a game asks of the page round it. The page always hears; anything more is for its owner to allow.

const runScript = (script) => (0, eval)(script);

function navigate(player, address, target, say) {
  if (address.protocol === "javascript:") {
    if (player.hasAttribute("allow-scripts")) runScript(decodeURIComponent(address.href.slice(address.protocol.length)));
  } else if (player.hasAttribute("allow-navigation") && /^(https?|mailto):$/.test(address.protocol)) {
    window.open(address, target || "_self", target === "_blank" ? "noopener" : "");
  } else say(`The game asked to open ${address}`);
}

/** `base` is the movie's address, if it has one. */
export function answerRequest(player, { text, address, target }, base, say) {
  const tell = (type, detail) => player.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, cancelable: true }));
  try {
    if (text === undefined) {
      const whole = new URL(address, base ?? document.baseURI);
      if (tell("gotonetpage", { address: whole.href, target })) navigate(player, whole, target, say);
    } else if (tell("externalevent", text) && player.hasAttribute("allow-scripts")) runScript(text);
  } catch (error) {
    // The game's mistake, or the page's. Play goes on, as it did in the plug-in.
    console.warn(`Greenroom: the game asked for ${text ?? address}`, error);
  }
}
