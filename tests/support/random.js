// Choices that look random, and are the same for the same seed.
import { sha } from "./github.js";

export class Random {
  #seed;
  #draws = 0;

  constructor(seed) {
    this.#seed = seed;
  }

  /** From 0 up to 1. */
  fraction() {
    const digits = sha(`${this.#seed} ${this.#draws++}`).slice(0, 8);
    return parseInt(digits, 16) / 2 ** 32;
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** A whole number, with both ends included. */
  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  one(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** One or more of the items, in their order. */
  some(items) {
    const sure = this.one(items);
    return items.filter((item) => item === sure || this.chance(0.3));
  }
}
