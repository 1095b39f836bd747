// Gamepads with the standard layout.

const DEAD_ZONE = 0.2;
const DIRECTIONS = { 12: "up", 13: "down", 14: "left", 15: "right" };
const [LEFT_TRIGGER, RIGHT_TRIGGER, START] = [6, 7, 9];
const FOR_ACTIONS = [[0, "A"], [2, "X"], [1, "B"], [3, "Y"], [5, "RB"], [8, "Select"], [10, "L3"], [11, "R3"]];
const FOR_A_MODIFIER = [4, "LB"];
/** For a stick pushed all the way, each tick. */
const POINTER_WIDTHS = 1 / 80;
const LOOK_COUNTS = 16;

/** Each `{ index, name, key }` that a game has on the pad, in the order of its card. */
export function padButtons({ points, buttons }) {
  const keys = buttons.filter(({ isPair, isModifier }) => !isPair && !isModifier).map(({ key }) => key);
  const actions = points ? new Set(["mouse", ...keys, "space", "enter", "mouse2"]) : keys;
  const modifier = buttons.find(({ isModifier }) => isModifier);
  const pairs = [...actions].slice(0, FOR_ACTIONS.length).map((key, order) => [FOR_ACTIONS[order], key]);
  if (modifier) pairs.push([FOR_A_MODIFIER, modifier.key]);
  return pairs.map(([[index, name], key]) => ({ index, name, key }));
}

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter(Boolean);
  } catch {
    // The page is not a secure one, or a frame that is not allowed them.
    return [];
  }
}

/** All connected pads act as one. */
export class Gamepads {
  #down = new Set();
  #wasTilted = false;
  #place;

  poll(ticks, { input, screen, scheme, commands }) {
    const pads = connectedPads();
    const axis = (index) => {
      const value = pads.map((pad) => pad.axes[index] ?? 0).find((value) => Math.abs(value) > DEAD_ZONE) ?? 0;
      return (value - Math.sign(value) * DEAD_ZONE) / (1 - DEAD_ZONE);
    };
    const watch = (index, change) => {
      const down = pads.some((pad) => pad.buttons[index]?.pressed);
      if (down === this.#down.has(index)) return;
      this.#down[down ? "add" : "delete"](index);
      change(down);
    };
    const keys = [...Object.entries(DIRECTIONS), ...padButtons(scheme).map(({ index, key }) => [index, key])];
    for (const [index, key] of keys) watch(index, (down) => input.hold(`pad ${index}`, key, down));
    watch(LEFT_TRIGGER, commands.rewind);
    watch(RIGHT_TRIGGER, commands.forward);
    watch(START, (down) => down && commands.pause());

    const tilt = [axis(0), axis(1)];
    const isTilted = tilt.some(Boolean);
    if (!scheme.points) {
      if (isTilted || this.#wasTilted) input.stick(...tilt);
      if (screen.captures) input.look(axis(2) * LOOK_COUNTS * ticks, axis(3) * LOOK_COUNTS * ticks);
    } else if (isTilted) {
      const { size } = screen;
      const from = (this.#wasTilted && this.#place) || input.place || size.map((side) => side / 2);
      const moved = (at, way) => at + tilt[way] * Math.abs(tilt[way]) * size[0] * POINTER_WIDTHS * ticks;
      this.#place = from.map((at, way) => Math.min(Math.max(moved(at, way), 0), size[way] - 1));
      input.move(this.#place.map(Math.round));
      screen.pointAt(input.place, "gamepad");
    }
    this.#wasTilted = isTilted;
  }
}
