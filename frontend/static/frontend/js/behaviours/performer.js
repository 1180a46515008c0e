// Of several performers in a picture, a box shows which is meant.

const MOST_ZOOM = 4;
const BOX_SHARE = 0.6;

/** Left, top, width and height of the region with this number, in the reading's pixels. */
const boxOf = (reading, region) => region && reading?.boxes.findLast(([number]) => number === Number(region))?.slice(2);

/** Draws on a picture that `Stage` has just drawn, which leaves the pen in the reading's pixels. */
export function boxPerformer(canvas, reading, region) {
  const box = boxOf(reading, region);
  if (!box) return;
  const pen = canvas.getContext("2d");
  const scale = Math.max(...reading.size) / Math.min(canvas.getBoundingClientRect().width, 400);
  for (const [strokeStyle, width] of [["#000a", 4], ["#fff", 2]]) {
    Object.assign(pen, { strokeStyle, lineWidth: width * scale }).strokeRect(...box);
  }
}

/** In a small clip a head is a few pixels. The zoom is set once, as following the box would hide its movement. */
export function zoomToPerformer(canvas, reading, region) {
  const box = boxOf(reading, region);
  if (!box || canvas.style.transform) return;
  const [[x, y, w, h], [width, height]] = [box, reading.size];
  const fit = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  const zoom = Math.min(MOST_ZOOM, (BOX_SHARE / fit) * Math.min(canvas.clientWidth / w, canvas.clientHeight / h));
  const [across, down] = [(width - w) / 2 - x, (height - h) / 2 - y].map((px) => px * fit);
  canvas.style.transform = zoom > 1 ? `scale(${zoom}) translate(${across}px, ${down}px)` : "none";
}
