// A take's stored readings, of which only the few chunks round the playhead are ever held.

// The video's clock and the readings' are each rounded.
const SLACK_S = 0.002;

export class Readings {
  #url;
  #chunkS;
  #lastIndex;
  #chunks = new Map();

  constructor(url, chunkS, durationS) {
    this.#url = url;
    this.#chunkS = chunkS;
    this.#lastIndex = Math.floor(durationS / chunkS);
  }

  /** The reading of the frame that is shown at this time, if there is one. */
  async at(timeS) {
    const index = Math.floor((timeS + SLACK_S) / this.#chunkS);
    for (const held of this.#chunks.keys()) if (Math.abs(held - index) > 1) this.#chunks.delete(held);
    const chunk = this.#chunk(index);
    if (index < this.#lastIndex) this.#chunk(index + 1);
    const shown = (reading) => reading.time_s <= timeS + SLACK_S;
    return (await chunk).findLast(shown) ?? (index ? (await this.#chunk(index - 1)).at(-1) : undefined);
  }

  #chunk(index) {
    if (!this.#chunks.has(index)) this.#chunks.set(index, this.#load(index));
    return this.#chunks.get(index);
  }

  async #load(index) {
    try {
      const answer = await fetch(this.#url + index);
      // A gap in the recording has no file.
      return answer.ok ? (await answer.text()).trim().split("\n").map((line) => JSON.parse(line)) : [];
    } catch {
      this.#chunks.delete(index);
      return [];
    }
  }
}
