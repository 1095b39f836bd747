// How a phone and a gamepad reach a game, worked out from its engine's card of controls and from the keys that its
// scripts look for.

export const ARROWS = ["up", "left", "right", "down"];
/** Keys on one line of the card that do opposite things. Any others on one line do the same. */
const OPPOSITES = ["pageup,pagedown", "minus,equals"];
const MODIFIERS = ["shift", "control", "alt"];
/** A game that looks for more letters than this is typed into. */
const MOST_LETTERS = 6;
const MOST_BUTTONS = 10;

function soughtButtons(sought) {
  const [letters, named] = [true, false].map((isLetter) => sought.filter((key) => (key.length === 1) === isLetter));
  const keys = [...named.filter((key) => !ARROWS.includes(key)), ...(letters.length > MOST_LETTERS ? [] : letters)];
  return keys.slice(0, MOST_BUTTONS).map((key) => ({ key, isModifier: MODIFIERS.includes(key) }));
}

export function schemeOf(controls, sought = []) {
  const pointing = controls.find(({ keys }) => `${keys}` === "mouse");
  const onCard = controls.flatMap(({ keys }) => keys);
  const steers = ({ keys }) => keys.length >= 4 || keys.some((key) => ARROWS.includes(key));
  const isOpenEnded = Boolean(pointing) && !controls.some(steers);
  const buttons = controls
    .filter((control) => !isOpenEnded && control !== pointing && !steers(control))
    .flatMap(({ keys, action }) => {
      const isPair = OPPOSITES.includes(`${keys}`);
      const chosen = isPair ? keys : [keys.find((key) => !key.startsWith("mouse")) ?? keys[0]];
      const label = action.split(/[;,]/)[0];
      return chosen.map((key) => ({ key, label, isPair, isModifier: MODIFIERS.includes(key), lingers: label.startsWith("Hold") }));
    });
  buttons.push(...soughtButtons(sought.filter((key) => isOpenEnded || !onCard.includes(key))));
  // A game's own scripts may use it, though its engine does not.
  if (!isOpenEnded && !buttons.some(({ key }) => key === "space")) buttons.push({ key: "space" });
  return {
    /** Whether play is by pointing; if not, it is by steering. */
    points: Boolean(pointing),
    /** Whether the keys are each game's own affair, and not its engine's. */
    isOpenEnded,
    /** Whether the view turns while the pointer rests at an edge. */
    scrollsAtEdges: Boolean(pointing?.action.includes("edge to look")),
    usesTab: [...onCard, ...sought].includes("tab"),
    /** The four keys that the stick stands for, which a game's own hints may name. */
    stick: ["w", "a", "d", "s"].every((key) => onCard.includes(key)) ? ["w", "a", "d", "s"] : ARROWS,
    arrows: ARROWS.filter((arrow) => onCard.includes(arrow) || sought.includes(arrow)),
    buttons,
  };
}

/** What each finger does, as `[gesture, action]`. */
export function gestures({ points, scrollsAtEdges }, turnsWithMouse) {
  return [
    points ? ["Tap", "click"] : ["Stick", "move"],
    points && ["Drag", "move the pointer with its button down"],
    scrollsAtEdges && ["Touch an edge", "look round"],
    turnsWithMouse && ["Drag the picture", "look"],
    turnsWithMouse && ["Tap it", "use"],
  ].filter(Boolean);
}
