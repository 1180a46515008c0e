// A paired camera, whose pictures come from its agent by way of the site.

import { LiveSocket } from "./socket.js";

export class AgentCamera {
  #socket;
  #onView;
  #drawn = Promise.resolve();
  #picture;

  /** onStatus(status) gets null while there is no connection; onView(picture, reading) gets each frame. */
  constructor({ onStatus, onView }, { kind }) {
    this.#onView = onView;
    this.#socket = new LiveSocket({
      onMessage: (message) => (message instanceof ArrayBuffer ? this.#show(message) : onStatus(message)),
      onLost: () => onStatus(null),
    }, { kind });
  }

  start(choices) {
    this.#socket.send(JSON.stringify({ type: "start", ...choices }));
  }

  stop() {
    this.#socket.send("stop");
  }

  /** In order, and answered only once drawn: the site skips pictures for a page that falls behind. */
  #show(data) {
    this.#drawn = this.#drawn
      .then(() => this.#unpack(data))
      .catch(console.error)
      .then(() => this.#socket.send("ack"));
  }

  async #unpack(data) {
    const length = new DataView(data).getUint32(0, true);
    const reading = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
    const jpeg = new Uint8Array(data, 4 + length);
    if (jpeg.length) {
      const picture = await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" }));
      this.#picture?.close();
      this.#picture = picture;
    }
    this.#onView(this.#picture, reading);
  }
}
