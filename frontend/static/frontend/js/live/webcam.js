// The browser's own cameras: choosing one, opening it, and saying why that failed.

const CHOSEN = "camit-webcam";
const MIRRORED = "camit-webcam-mirrored";
const WANTED = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30 } };
const TROUBLES = { NotAllowedError: "refused", SecurityError: "refused", NotFoundError: "missing" };

const [video, picker, mirrored, retry] = ["webcam", "webcams", "mirrored", "retry"].map((id) => document.getElementById(id));

export class Webcam {
  video = video;
  #handlers;
  #track = null;
  #opening = 0;

  /** `handlers`: onFrame(capturedMs), and onTrouble(word), with null once pictures can be had. */
  constructor(handlers) {
    this.#handlers = handlers;
    mirrored.checked = localStorage.getItem(MIRRORED) === "true";
    mirrored.addEventListener("change", () => {
      localStorage.setItem(MIRRORED, mirrored.checked);
      this.open();
    });
    picker.addEventListener("change", () => {
      localStorage.setItem(CHOSEN, picker.value);
      this.open();
    });
    retry.addEventListener("click", () => this.open());
    navigator.mediaDevices?.addEventListener("devicechange", () => (this.#track ? this.#list() : this.open()));
  }

  get mirrored() {
    return mirrored.checked;
  }

  /** During a take the camera cannot be changed. */
  set locked(locked) {
    picker.disabled = mirrored.disabled = this.isLocked = locked;
  }

  async open() {
    if (this.isLocked) return;
    const mine = ++this.#opening;
    this.#drop(navigator.mediaDevices ? "asking" : "insecure");
    if (!navigator.mediaDevices) return;
    try {
      const stream = await openChosen();
      const [track] = stream.getVideoTracks();
      if (mine !== this.#opening) return track.stop();
      this.#track = track;
      track.addEventListener("ended", () => this.#drop("unplugged"));
      video.srcObject = stream;
      await video.play();
      this.#handlers.onTrouble(null);
      this.#follow(track);
      await this.#list();
    } catch (error) {
      if (mine === this.#opening) this.#drop(TROUBLES[error.name] ?? "busy");
    }
  }

  #drop(trouble) {
    this.#track?.stop();
    this.#track = null;
    retry.hidden = trouble === "asking" || trouble === "insecure";
    this.#handlers.onTrouble(trouble);
  }

  #follow(track) {
    video.requestVideoFrameCallback((nowMs, { captureTime }) => {
      if (track !== this.#track) return;
      this.#follow(track);
      this.#handlers.onFrame(captureTime ?? nowMs);
    });
  }

  /** Cameras have names only once one of them has been allowed. */
  async #list() {
    const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
    picker.replaceChildren(...cameras.map(({ label, deviceId }, index) => new Option(label || `Camera ${index + 1}`, deviceId)));
    picker.value = this.#track?.getSettings().deviceId;
    picker.hidden = false;
  }
}

async function openChosen() {
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  const chosen = localStorage.getItem(CHOSEN);
  if (!chosen) return open({});
  // Chrome takes an `ideal` camera as a mere hint. If the chosen one is gone or busy, another lets the list be shown.
  return open({ deviceId: { exact: chosen } }).catch((error) => (error.name === "NotAllowedError" ? Promise.reject(error) : open({})));
}
