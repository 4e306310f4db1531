// SPDX-License-Identifier: GPL-2.0 OR MIT
// Seeded choices: a failure names its seed, and happens again with it.

'use strict';

class Dice {
	/** @param {number} seed */
	constructor(seed) {
		this.counter = Math.imul(seed, 0x01000193);
	}

	/**
	 * @param {number} sides
	 * @returns {number} a whole number below sides
	 */
	below(sides) {
		let bits = ++this.counter;

		for (let round = 0; round < 3; round++) {
			bits = Math.imul(bits, 0x6c58e2b1);
			bits ^= bits >>> 15;
		}
		return (bits >>> 0) % sides;
	}

	/**
	 * @template T
	 * @param {...(T | (() => T))} choices of which a function is called for its result
	 * @returns {T}
	 */
	pick(...choices) {
		const choice = choices[this.below(choices.length)];

		return choice instanceof Function ? choice() : choice;
	}

	/**
	 * @template T
	 * @param {number} most
	 * @param {(index: number) => T} make
	 * @returns {T[]} up to so many
	 */
	some(most, make) {
		return Array.from({ length: this.below(most + 1) }, (_, index) => make(index));
	}
}

module.exports = { Dice };
