// Clicks, set a little ahead on the sound card's clock, as the page's own timers are too coarse for music.

const LOOK_EVERY_MS = 50;
const AHEAD_S = 0.25;
const PITCH_HZ = { first: 1500, other: 1000 };
const CLICK_S = 0.05;

export class Metronome {
  #audio;
  #out;
  #timer;

  /** Call this from a click. `barAt(0)`, `barAt(1)`… give `{ beats, bpm, countsIn }`, or nothing at the end. */
  start(barAt) {
    this.stop();
    const audio = (this.#audio ??= new AudioContext());
    audio.resume();
    this.#out = new GainNode(audio);
    this.#out.connect(audio.destination);
    let [bar, beat, dueS] = [0, 0, audio.currentTime + AHEAD_S];
    this.#timer = setInterval(() => {
      while (dueS < audio.currentTime + AHEAD_S) {
        const { beats, bpm, countsIn } = barAt(bar) ?? {};
        if (!bpm) return clearInterval(this.#timer);
        // After a stall, the missed clicks are left out and the beat keeps its place.
        if (dueS >= audio.currentTime) this.#click(dueS, (beat ? PITCH_HZ.other : PITCH_HZ.first) / (countsIn ? 2 : 1));
        dueS += 60 / bpm;
        if (++beat >= beats) [bar, beat] = [bar + 1, 0];
      }
    }, LOOK_EVERY_MS);
  }

  stop() {
    clearInterval(this.#timer);
    this.#out?.disconnect();
  }

  #click(atS, frequency) {
    const [tone, level] = [new OscillatorNode(this.#audio, { frequency }), new GainNode(this.#audio, { gain: 0.5 })];
    level.gain.setTargetAtTime(0, atS, CLICK_S / 5);
    tone.connect(level).connect(this.#out);
    tone.start(atS);
    tone.stop(atS + CLICK_S);
  }
}
