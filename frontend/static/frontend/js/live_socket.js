// The live page's socket, which has the page's own address. It reconnects by itself.

const RECONNECT_MS = 1000;

export class LiveSocket {
  #socket;
  #handlers;
  #drawn = Promise.resolve();
  #picture;

  /** `handlers`: onStatus(status), with null while there is no connection, and onView(picture, reading). */
  constructor(handlers) {
    this.#handlers = handlers;
    this.#connect();
  }

  send(word) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(word);
  }

  #connect() {
    this.#socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      if (typeof data === "string") return this.#handlers.onStatus(JSON.parse(data));
      // In order, and answered only once drawn: the site skips pictures for a page that falls behind.
      this.#drawn = this.#drawn
        .then(() => this.#unpack(data))
        .catch(console.error)
        .then(() => this.send("ack"));
    };
    this.#socket.onclose = () => {
      this.#handlers.onStatus(null);
      setTimeout(() => this.#reconnect(), RECONNECT_MS);
    };
  }

  async #reconnect() {
    // A socket cannot tell why it was refused. The page can: signed out, or the camera is gone.
    const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (page?.redirected || page?.status === 404) location.reload();
    else this.#connect();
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
    this.#handlers.onView(this.#picture, reading);
  }
}
