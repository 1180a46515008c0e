// Of several performers in a picture, a box shows which is meant.

/** Draws on a picture that `Stage` has just drawn, which leaves the pen in the reading's pixels. */
export function boxPerformer(canvas, reading, region) {
  const box = region && reading?.boxes.findLast(([number]) => number === Number(region));
  if (!box) return;
  const pen = canvas.getContext("2d");
  const scale = Math.max(...reading.size) / Math.min(canvas.clientWidth, 400);
  for (const [strokeStyle, width] of [["#000a", 4], ["#fff", 2]]) {
    Object.assign(pen, { strokeStyle, lineWidth: width * scale }).strokeRect(...box.slice(2));
  }
}
