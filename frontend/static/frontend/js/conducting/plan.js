// What an exercise asks of each bar, as vision/conducting/plan.py has it. Bars count from 1.

export class Plan {
  #passages;

  constructor(passages) {
    this.#passages = passages;
    /** Infinity if it has no end. */
    this.bars = passages.reduce((sum, { bars }) => sum + (bars ?? Infinity), 0);
    /** Whether every bar asks for the same. */
    this.isSteady = passages.length === 1 && !passages[0].end_tempo_bpm;
  }

  /** Its metre and tempo, the passage that follows, and how many bars are left before that. */
  at(bar) {
    let [index, into] = [0, bar - 1];
    while (index < this.#passages.length - 1 && into >= this.#passages[index].bars) into -= this.#passages[index++].bars;
    const { bars, metre, tempo_bpm: first, end_tempo_bpm: last } = this.#passages[index];
    const bpm = first + ((last ?? first) - first) * (bars > 1 ? Math.min(into / (bars - 1), 1) : 0);
    return { metre, bpm, next: this.#passages[index + 1], barsLeft: (bars ?? Infinity) - into };
  }
}
