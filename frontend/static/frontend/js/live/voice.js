// Says cues aloud. Only voices on this device are used: the others send their text to a company's server.

const MUTED = "camit-muted";

export class Voice {
  #audio;

  constructor() {
    // Some browsers start to list their voices only when first asked.
    window.speechSynthesis?.getVoices();
  }

  get muted() {
    return localStorage.getItem(MUTED) === "true";
  }

  set muted(muted) {
    localStorage.setItem(MUTED, muted);
    if (muted) window.speechSynthesis?.cancel();
  }

  /** Call this from a click: browsers allow sound only after one. */
  wake() {
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }

  say(text) {
    if (this.muted) return;
    const voices = window.speechSynthesis?.getVoices() ?? [];
    const local = voices.filter((voice) => voice.localService && voice.lang.startsWith("en"));
    const voice = local.find((each) => each.default) ?? local.find((each) => each.lang === navigator.language) ?? local[0];
    if (!voice) return this.#chime();
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.voice = voice;
    utterance.onerror = ({ error }) => ["canceled", "interrupted"].includes(error) || this.#chime();
    speechSynthesis.cancel();
    speechSynthesis.speak(utterance);
  }

  #chime() {
    this.wake();
    const now = this.#audio.currentTime;
    const tone = new OscillatorNode(this.#audio, { frequency: 660 });
    const level = new GainNode(this.#audio, { gain: 0 });
    tone.frequency.setValueAtTime(880, now + 0.15);
    level.gain.setTargetAtTime(0.25, now, 0.01).setTargetAtTime(0, now + 0.25, 0.08);
    tone.connect(level).connect(this.#audio.destination);
    tone.start(now);
    tone.stop(now + 0.8);
  }
}
