// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// Random records, and functions of (u, k) over them. Expressions have types, so that none
// needs a coercion or a double, which are errors in kshape.

'use strict';

/** @typedef {import('./dice').Dice} Dice */

const WORDS = ['', 'a', 'ab', 'KR', 'seven77', 'eight888', 'a longer string', 'a longer strinG'];

/**
 * @param {Dice} dice
 * @param {number} oddness out of 1,000, how many records stray from the usual shape and types
 * @returns {object}
 */
function randomRecord(dice, oddness) {
	const odd = dice.below(1000) < oddness;
	const fields = Object.entries({
		n: dice.below(40) - 10,
		x: odd ? dice.pick(0.5, -7.25, 2.5e-300, 2 ** 40) : dice.below(9),
		s: dice.pick(...WORDS),
		tags: dice.some(2, () => dice.pick(1, 2, 0.5, null, 'a', 'a longer string')),
		any: dice.pick(0, 3, '', 'a', true, false, null),
		pet: odd ? dice.pick(null, {}, { age: 2, kind: 'ab' }) : { kind: dice.pick(...WORDS) },
	});

	if (odd) {
		fields.splice(4 + dice.below(3), 1);
		fields.push(...fields.splice(0, dice.below(4)));
	}
	return Object.fromEntries(fields);
}

class Expressions {
	/**
	 * @param {Dice} dice
	 * @param {'integer' | 'string'} keyType
	 */
	constructor(dice, keyType) {
		this.dice = dice;
		this.keyType = keyType;
	}

	/**
	 * @param {number} depth how many more operators may nest
	 * @param {(string | (() => string))[]} leaves
	 * @param {...((depth: number) => string)} operators
	 * @returns {string}
	 */
	choose(depth, leaves, ...operators) {
		if (!depth || !this.dice.below(4))
			return this.dice.pick(...leaves);
		return `(${operators[this.dice.below(operators.length)](depth - 1)})`;
	}

	/** JavaScript's -0 is no integer, so adding 0 removes it. @param {number} depth */
	integer(depth) {
		const { dice } = this;

		return this.choose(depth, ['u.n', 'u.n', 'u.s.length', 'u["tags"].length',
			this.keyType === 'integer' ? 'k' : 'k.length', () => `${dice.below(12)}`],
		d => `${this.integer(d)} ${dice.pick('+', '-', '*')} ${this.integer(d)} + 0`,
		d => `${this.integer(d)} % ${dice.pick(2, 7, -3)} + 0`,
		d => `${this.integer(d)} * 6 / ${dice.pick(2, -3)} + 0`,
		d => `-${this.integer(d)} + 0`,
		d => `u.pet?.age ?? ${this.integer(d)}`,
		d => `${this.any(d)} ? ${this.integer(d)} : ${this.integer(d)}`);
	}

	/** @param {number} depth */
	number(depth) {
		return this.dice.pick('u.x', 'u.x', '0.5', () => this.integer(depth));
	}

	/** @param {number} depth */
	string(depth) {
		return this.choose(depth, ['u.s', 'u.s', this.keyType === 'string' ? 'k' : 'u.s',
			() => JSON.stringify(this.dice.pick(...WORDS))],
		d => `typeof ${this.any(d)}`,
		d => `u.pet?.kind ?? ${this.string(d)}`,
		d => `${this.string(d)}[${this.integer(d)}] || ${this.string(d)}`);
	}

	/** @param {number} depth */
	test(depth) {
		const { dice } = this;
		const order = () => dice.pick('<', '<=', '>', '>=');

		return this.choose(depth, ['(u.n > 5)', '(u.x <= 3)', '("any" in u)', '(u.s === "KR")'],
			d => `${this.number(d)} ${order()} ${this.number(d)}`,
			d => `${this.string(d)} ${order()} ${this.string(d)}`,
			d => `u.pet?.age ${order()} ${this.integer(d)}`,
			d => `${this.any(d)} ${dice.pick('===', '!==')} ${this.any(d)}`,
			d => `${this.any(d)} ${dice.pick('==', '!=')} null`,
			d => `${this.string(d)}.${dice.pick('startsWith', 'includes')}(${this.string(d)})`,
			d => `${dice.pick('u.tags', '[3, "a", null]')}.includes(${this.any(d)})`,
			d => `${this.integer(d)} in u.tags`,
			d => `!${this.any(d)}`,
			d => `${this.test(d)} ${dice.pick('&&', '||')} ${this.test(d)}`);
	}

	/** @param {number} depth @returns {string} */
	any(depth) {
		return this.choose(depth, ['u.any', 'u.pet', 'u.missing', 'u.pet?.kind', 'u.tags[1]', 'null'],
			d => this.number(d), d => this.string(d), d => this.test(d),
			d => `${this.any(d)} ${this.dice.pick('&&', '||', '??')} ${this.any(d)}`);
	}

	/** Undefined is left out of an object by JSON.stringify alone. @param {number} depth */
	projection(depth) {
		const { dice } = this;

		return this.choose(depth, [() => `(${this.any(2)} ?? null)`],
			d => `[${dice.some(3, () => this.projection(d))}]`,
			d => `{${dice.some(3, i => `${'pqr'[i]}: ${this.projection(d)}`)}}`,
			d => `${this.test(1)} ? ${this.projection(d)} : ${this.projection(d)}`);
	}
}

module.exports = { Expressions, randomRecord };
