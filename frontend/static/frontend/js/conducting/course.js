// How far a take has come through its plan, as its readings tell it.

const ENDED_AFTER_S = 2;
const PAUSED_AFTER_S = 2.5;
const RESUMED_AFTER_S = 4;
// A bar that was not counted, or a student who gives up, must not leave the take running.
const GIVEN_UP_AFTER_S = 10;

export class Course {
  #plan;
  #timeS = -Infinity;
  #beats;
  #bar;
  #conductedAtS;
  /** Added up, as a hand that holds the last chord trembles, and now and then seems to beat. */
  #restAtEndS;
  #restedAtS;
  #isLost;

  /** `plan` is null if nothing is asked for. */
  constructor(plan) {
    this.#plan = plan;
    this.#begin();
  }

  #begin() {
    [this.#beats, this.#bar, this.#conductedAtS, this.#restAtEndS, this.#isLost] = [0, null, null, 0, false];
  }

  follow({ time_s: timeS, values }) {
    // The last pictures of the set-up check may come after Start.
    if (timeS < this.#timeS) this.#begin();
    // When an agent connects again in mid-take, the site counts beats and bars afresh.
    this.#isLost ||= values.beats < this.#beats;
    if (this.bar >= this.#plan?.bars && values.state !== "conducting") {
      this.#restAtEndS += timeS - this.#timeS;
      this.#restedAtS = timeS;
    } else if (timeS - this.#restedAtS > RESUMED_AFTER_S) this.#restAtEndS = 0;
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

  /** Whether the conductor has come to rest after the last bar. */
  get isEnding() {
    return this.#restAtEndS > 0;
  }

  /** Whether they have stopped before that, in an exercise that has an end. */
  get isPaused() {
    return this.#restS > PAUSED_AFTER_S;
  }

  get isOver() {
    return this.#restAtEndS > ENDED_AFTER_S || this.#restS > GIVEN_UP_AFTER_S;
  }

  get #restS() {
    return this.#plan?.bars < Infinity ? this.#timeS - (this.#conductedAtS ?? this.#timeS) : 0;
  }
}
