// The spans on a player's timeline: elements with `data-start-s` and `data-end-s`, in a `.track` each.

// More than a seek's own rounding, and less than a frame.
const SAME_S = 0.01;

export class Tracks {
  #durationS;
  #spans;
  #faults;

  constructor(timeline, durationS) {
    this.#durationS = durationS;
    this.#spans = [...timeline.querySelectorAll(".track > [data-start-s]")]
      .map((element) => ({
        element,
        startS: Number(element.dataset.startS),
        endS: Number(element.dataset.endS),
        name: element.title,
        trackName: element.parentElement.dataset.name,
      }))
      .sort((a, b) => a.startS - b.startS);
    this.#faults = this.#spans.filter(({ element }) => "fault" in element.dataset);
    for (const { element, startS, endS } of this.#spans) this.place(element, startS, endS);
  }

  /** Puts an element of the timeline at its time. */
  place(element, startS, endS) {
    element.style.left = `${(100 * startS) / this.#durationS}%`;
    if (endS !== undefined) element.style.width = `${(100 * (endS - startS)) / this.#durationS}%`;
  }

  between(startS, endS) {
    return this.#spans.filter((span) => span.startS <= endS && startS < span.endS);
  }

  faultAt(timeS) {
    return this.#faults.findLast(({ startS, endS }) => startS <= timeS + SAME_S && timeS < endS);
  }

  /** The first fault that starts after this time, or with a direction of -1, the last before it. */
  faultBeside(timeS, direction) {
    if (direction > 0) return this.#faults.find(({ startS }) => startS > timeS + SAME_S);
    return this.#faults.findLast(({ startS }) => startS < timeS - SAME_S);
  }
}
