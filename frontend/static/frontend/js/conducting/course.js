// How far a take has come through its plan, as its readings tell it.

const ENDED_AFTER_S = 2.5;
// A bar that was not counted, or a student who gives up, must not leave the take running.
const GIVEN_UP_AFTER_S = 10;

export class Course {
  #plan;
  #timeS = -Infinity;
  #beats;
  #bar;
  #conductedAtS;
  #isLost;

  /** `plan` is null if nothing is asked for. */
  constructor(plan) {
    this.#plan = plan;
    this.#begin();
  }

  #begin() {
    [this.#beats, this.#bar, this.#conductedAtS, this.#isLost] = [0, null, null, false];
  }

  follow({ time_s: timeS, values }) {
    // The last pictures of the set-up check may come after Start.
    if (timeS < this.#timeS) this.#begin();
    // When an agent connects again in mid-take, the site counts beats and bars afresh.
    this.#isLost ||= values.beats < this.#beats;
    [this.#timeS, this.#beats, this.#bar] = [timeS, values.beats, values.bar ?? this.#bar];
    if (values.state === "conducting" && this.#bar) this.#conductedAtS = timeS;
  }

  /** From 1. Null before the first, and once the count has been lost. */
  get bar() {
    return this.#isLost ? null : this.#bar;
  }

  /** What is asked of the present bar, if that is known. */
  get target() {
    return this.#plan && (!this.#isLost || this.#plan.isSteady) ? this.#plan.at(this.bar ?? 1) : null;
  }

  get isAtEnd() {
    return this.bar >= this.#plan?.bars;
  }

  /** Whether the conductor has stopped in an exercise that has an end. */
  get isPaused() {
    return this.#plan?.bars < Infinity && this.#restS > (this.isAtEnd ? 0 : ENDED_AFTER_S);
  }

  get isOver() {
    return this.isPaused && this.#restS > (this.isAtEnd ? ENDED_AFTER_S : GIVEN_UP_AFTER_S);
  }

  get #restS() {
    return this.#timeS - (this.#conductedAtS ?? this.#timeS);
  }
}
