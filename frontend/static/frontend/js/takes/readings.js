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
    const index = this.#indexOf(timeS);
    for (const held of this.#chunks.keys()) if (Math.abs(held - index) > 1) this.#chunks.delete(held);
    const chunk = this.#chunk(index);
    if (index < this.#lastIndex) this.#chunk(index + 1);
    const shown = (reading) => reading.time_s <= timeS + SLACK_S;
    return (await chunk).findLast(shown) ?? (index ? (await this.#chunk(index - 1)).at(-1) : undefined);
  }

  /** The readings of a stretch that is no longer than a chunk. */
  async between(startS, endS) {
    const [first, last] = [startS, endS].map((timeS) => this.#indexOf(timeS));
    const chunks = await Promise.all([...new Set([first, last])].map((index) => this.#chunk(index)));
    return chunks.flat().filter(({ time_s }) => startS <= time_s && time_s <= endS);
  }

  /** The reading after the one shown at this time, or with a direction of -1, the one before. */
  async beside(timeS, direction) {
    const shownS = (await this.at(timeS))?.time_s ?? timeS;
    const beyond = ({ time_s }) => direction * (time_s - shownS) > SLACK_S;
    for (let index = this.#indexOf(timeS); index >= 0 && index <= this.#lastIndex; index += direction) {
      const chunk = await this.#chunk(index);
      const found = direction > 0 ? chunk.find(beyond) : chunk.findLast(beyond);
      if (found) return found;
    }
  }

  #indexOf(timeS) {
    return Math.min(Math.max(Math.floor((timeS + SLACK_S) / this.#chunkS), 0), this.#lastIndex);
  }

  #chunk(index) {
    if (!this.#chunks.has(index)) this.#chunks.set(index, this.#load(index));
    return this.#chunks.get(index);
  }

  async #load(index) {
    // A plain video has none.
    if (!this.#url) return [];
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
