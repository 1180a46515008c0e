// A live page's socket, which has the page's own address. It reconnects by itself.

import { refresh } from "../dom.js";

const RECONNECT_MS = 1000;

export class LiveSocket {
  #socket;
  #handlers;
  #address;
  #closed = false;

  /** `handlers`: onMessage(object or ArrayBuffer), onLost(), and perhaps onOpen(). */
  constructor(handlers, query = {}) {
    this.#handlers = handlers;
    this.#address = `${location.origin.replace("http", "ws")}${location.pathname}?${new URLSearchParams(query)}`;
    this.#connect();
  }

  send(data) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(data);
  }

  /** For good. No handler is called after this. */
  close() {
    this.#closed = true;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    if (this.#closed) return;
    this.#socket = new WebSocket(this.#address);
    this.#socket.onopen = this.#handlers.onOpen;
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#handlers.onMessage(typeof data === "string" ? JSON.parse(data) : data);
    this.#socket.onclose = () => {
      this.#handlers.onLost();
      setTimeout(() => this.#reconnect(), RECONNECT_MS);
    };
  }

  async #reconnect() {
    // A socket cannot tell why it was refused. The page can: signed out, no consent, or the camera is gone.
    const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (page?.redirected || [403, 404].includes(page?.status)) refresh();
    else this.#connect();
  }
}
