// Where the bar and the keys go. It follows the element's size, and not the window's.

/** Two buttons of 44 pixels, side by side. */
const LEAST_SIDE = 94;
/** The whole bar needs this much. */
const WIDE_BAR = 540;

/** Lays `player` out in whichever way makes the picture larger. */
export function arrange(player, stage, aspect, mayFloat) {
  const { classList, style } = player;
  const hasKeys = classList.contains("touch");
  classList.remove("sideways");
  classList.toggle("floating", mayFloat && !hasKeys && !classList.contains("filling"));
  style.setProperty("--aspect", aspect);
  const { clientWidth: width, clientHeight: height } = player;
  const [stacked, sideways] = [Math.min(width, stage.clientHeight * aspect), Math.min(width - 2 * LEAST_SIDE, height * aspect)];
  const isSideways = hasKeys && sideways > stacked;
  style.setProperty("--picture-width", `${sideways}px`);
  style.setProperty("--height", `${height}px`);
  classList.toggle("sideways", isSideways);
  classList.toggle("compact", isSideways || width < WIDE_BAR);
}
