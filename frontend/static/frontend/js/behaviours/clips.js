// Clips that play in place, round and round. Each has `show` (its still), `play` and `stop`.

import { Readings } from "../takes/readings.js";
import { Stage } from "../stage.js";
import { boxPerformer, zoomToPerformer } from "./performer.js";
import { Ticker, drawTraces, fetchTraces } from "./traces.js";

/** It holds a video only while it plays: a browser allows few at once, and each fetches megabytes. */
export class VideoClip {
  #data;
  #canvas;
  #stage;
  #readings;
  #video = null;

  constructor(figure) {
    const { readings, chunkS, endS } = (this.#data = figure.dataset);
    this.#canvas = figure.querySelector("canvas");
    this.#stage = new Stage(this.#canvas);
    this.#readings = readings && new Readings(readings, Number(chunkS), Number(endS));
  }

  async show() {
    const video = this.#open((Number(this.#data.startS) + Number(this.#data.endS)) / 2);
    await new Promise((done) => ["seeked", "error"].forEach((name) => video.addEventListener(name, done)));
    if (!this.#video) await this.#draw(video, video.currentTime);
    close(video);
  }

  play() {
    const [startS, endS] = [Number(this.#data.startS), Number(this.#data.endS)];
    const video = (this.#video = this.#open(startS));
    const onFrame = (_, { mediaTime }) => {
      if (mediaTime >= endS) video.currentTime = startS;
      else this.#draw(video, mediaTime);
      video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
    video.addEventListener("ended", () => ((video.currentTime = startS), video.play().catch(() => {})));
    video.play().catch(() => {});
  }

  stop() {
    close(this.#video);
    this.#video = null;
  }

  #open(timeS) {
    const video = Object.assign(document.createElement("video"), { playsInline: true, src: this.#data.video });
    video.addEventListener("loadedmetadata", () => (video.currentTime = timeS));
    this.#canvas.before(video);
    return video;
  }

  async #draw(video, timeS) {
    const reading = this.#readings && (await this.#readings.at(timeS));
    if (!video.videoWidth) return;
    const size = reading?.size[0] ? reading.size : [video.videoWidth, video.videoHeight];
    this.#stage.draw(video, { size, turn: reading?.turn ?? 0, marks: [], time_s: timeS });
    zoomToPerformer(this.#canvas, reading, this.#data.region);
    boxPerformer(this.#canvas, reading, this.#data.region);
  }
}

function close(video) {
  video.removeAttribute("src");
  video.load();
  video.remove();
}

export class TableClip {
  #canvas;
  #url;
  #stretch;
  #traces = null;
  #playedS = 0;
  #ticker = new Ticker((stepS) => {
    const { startS, endS } = this.#stretch;
    this.#playedS = (this.#playedS + stepS) % (endS - startS);
    this.#draw(startS + this.#playedS);
  });

  constructor(figure) {
    const { traces, startS, endS } = figure.dataset;
    [this.#canvas, this.#url] = [figure.querySelector("canvas"), traces];
    this.#stretch = { startS: Number(startS), endS: Number(endS) };
  }

  async show() {
    this.#traces = await fetchTraces(this.#url, this.#stretch.startS, this.#stretch.endS);
    this.#draw();
  }

  play() {
    this.#playedS = 0;
    this.#ticker.start();
  }

  stop() {
    this.#ticker.stop();
    this.#draw();
  }

  #draw(atS) {
    if (this.#traces) drawTraces(this.#canvas, this.#traces, { ...this.#stretch, atS });
  }
}
