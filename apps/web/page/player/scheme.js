// How a phone and a gamepad reach a game, worked out from its engine's card of controls.

export const ARROWS = ["up", "left", "right", "down"];
/** Keys on one line of the card that do opposite things. Any others on one line do the same. */
const OPPOSITES = ["pageup,pagedown", "minus,equals"];
const MODIFIERS = ["shift", "control", "alt"];

export function schemeOf(controls) {
  const pointing = controls.find(({ keys }) => `${keys}` === "mouse");
  const arrows = ARROWS.filter((arrow) => controls.some(({ keys }) => keys.includes(arrow)));
  const steers = ({ keys }) => keys.length >= 4 || keys.some((key) => ARROWS.includes(key));
  const buttons = controls
    .filter((control) => control !== pointing && !steers(control))
    .flatMap(({ keys, action }) => {
      const isPair = OPPOSITES.includes(`${keys}`);
      const chosen = isPair ? keys : [keys.find((key) => !key.startsWith("mouse")) ?? keys[0]];
      const label = action.split(/[;,]/)[0];
      return chosen.map((key) => ({ key, label, isPair, isModifier: MODIFIERS.includes(key), lingers: label.startsWith("Hold") }));
    });
  // A game's own scripts may use it, though its engine does not.
  if (!buttons.some(({ key }) => key === "space")) buttons.push({ key: "space" });
  return {
    /** Whether play is by pointing; if not, it is by steering. */
    points: Boolean(pointing),
    /** Whether the view turns while the pointer rests at an edge. */
    scrollsAtEdges: Boolean(pointing?.action.includes("edge to look")),
    arrows,
    buttons,
  };
}
