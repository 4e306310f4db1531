// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// Random straight-line scripts, of literal values only. They keep clear of the differences
// in docs/v8.md, and of what V8 itself does not do the same way each time.

'use strict';

const { Expressions, randomRecord } = require('./functions');

/** @typedef {import('./dice').Dice} Dice */

const SCALARS = ['0', '1', '2', '7', '-3', '2147483647', '2147483648', '0.5', '-0', 'NaN', '1e21',
	'"a"', '"1"', '""', '"a longer string"', 'true', 'null', 'undefined'];
const KIND_TESTS = ['Smi', 'Double', 'Object', 'Holey', 'Dictionary'];
const STEPS = 14;

/**
 * Each gives the statements of one episode, about variables that start with a name.
 *
 * @type {((dice: Dice, name: string) => string[])[]}
 */
const episodes = [
	function kinds(dice, a) {
		/* Not undefined, which V8 14 keeps among doubles: see docs/v8.md. */
		const widest = dice.pick(6, 11, SCALARS.indexOf('undefined'));
		const value = () => SCALARS[dice.below(widest)];
		const index = () => dice.below(8);
		const change = () => dice.pick(`${a}.push(${value()})`, `${a}.pop()`, `${a}.shift()`,
			`${a}.unshift(${value()})`, `${a}[${index()}] = ${value()}`,
			`delete ${a}[${index()}]`, `${a}.length = ${index()}`);
		const kind = `console.log(${KIND_TESTS.map(test => `%Has${test}Elements(${a})`)})`;

		return [`const ${a} = ${dice.pick(`[${dice.some(4, value)}]`, `new Array(${1 + index()})`)}`,
			...dice.some(STEPS, () => [`console.log(${change()}, ${a})`, kind]).flat(),
			`${a}[${dice.pick(20, 700, 3000)}] = ${value()}`, kind];
	},

	function methods(dice, a) {
		const value = () => dice.pick(...SCALARS);
		const list = () => `[${dice.some(6, () => `${dice.below(5) ? value() : ''},`).join(' ')}]`;
		const index = () => dice.below(13) - 5;
		const step = () => dice.pick(`${a}.slice(${index()}, ${index()})`, `${a}.concat(${list()})`,
			`${a}.splice(${index()}, ${dice.below(4)}, ${value()})`, `Array.from(${a})`,
			`${a}.fill(${value()}, ${index()}, ${index()})`, `${a}.at(${index()})`,
			`${a}.${dice.pick('indexOf', 'includes')}(${value()}, ${index()})`,
			`${a}.map((v, i) => [typeof v, i])`, `${a}.filter(v => v)`, `${index()} in ${a}`,
			`JSON.stringify(${a})`, `${a}.push(${value()})`);

		return [`const ${a} = ${list()}`, ...dice.some(STEPS, () => `console.log(${step()}, ${a})`),
			`Object.${dice.pick('freeze', 'seal', 'preventExtensions')}(${a})`,
			...dice.some(3, () => `console.log(${dice.pick(`${a}[${dice.below(8)}] = 1`,
				`delete ${a}[0]`, `${a}.push(1)`)}, ${a})`)];
	},

	function collections(dice, c) {
		const isMap = dice.below(2);
		const key = () => dice.pick(...SCALARS.slice(dice.below(2) * 7), `${c}key`);
		const add = () => isMap ? `${c}.set(${key()}, ${key()})` : `${c}.add(${key()})`;
		const walk = `${c}.${dice.pick('keys', 'values', 'entries')}()`;
		const step = () => dice.pick(add, add, add, `${c}.delete(${key()})`, `${c}.has(${key()})`,
			`${c}walk.next()`, isMap ? `${c}.get(${key()})` : `[...${c}]`,
			dice.below(4) ? `${c}.size` : `${c}.clear()`);

		return [`const ${c} = new ${isMap ? 'Map' : 'Set'}(), ${c}key = {}`, add(), add(),
			`const ${c}walk = ${walk}`, ...dice.some(3 * STEPS, () => `console.log(${step()})`)];
	},

	function objects(dice, o) {
		const name = () => dice.pick('a', 'b', 'c', 'd', 'quiteALongName');
		const value = () => dice.pick(...SCALARS, '[1]', '{ z: 1 }');
		const flag = () => dice.pick(true, false);
		const step = () => dice.pick(`${o}.${name()} = ${value()}`, `${o}["${name()}"] = ${value()}`,
			`${o}base.${name()} = ${value()}`, `delete ${o}.${name()}`, `${o}.${name()}`,
			`"${name()}" in ${o}`, `Object.${dice.pick('keys', 'entries')}(${o})`,
			`Object.getOwnPropertyDescriptor(${o}, "${name()}")`, `JSON.stringify(${o})`,
			`Object.defineProperty(${o}, "${name()}", { value: ${value()}, writable: ${flag()},` +
			` enumerable: ${flag()}, configurable: ${flag()} })`,
			dice.below(4) ? `Object.${dice.pick('isSealed', 'isFrozen')}(${o})` :
				`Object.${dice.pick('freeze', 'seal', 'preventExtensions')}(${o})`);

		return [`const ${o}base = { ${name()}: 1 }, ${o} = Object.create(${o}base)`,
			...dice.some(2 * STEPS, () => `console.log(${step()})`)];
	},

	function shapes(dice, o) {
		const build = name => [`const ${name} = {}`,
			...dice.some(3, () => `${name}.${dice.pick('x', 'y')} = ${dice.below(9)}`)];

		return [...build(o), ...build(`${o}other`),
			`console.log(%HaveSameMap(${o}, ${o}other), %HasFastProperties(${o}))`];
	},

	function functions(dice, f) {
		const record = () => JSON.stringify(randomRecord(dice, 300));
		const expressions = new Expressions(dice, 'integer');
		const call = () => `console.log(${f}(${dice.below(8) ? record() : 'null'}, ${dice.below(9)}))`;

		return [`function ${f}(u, k) { return ${expressions.projection(2)}; }`,
			`%PrepareFunctionForOptimization(${f})`, call(), `%OptimizeFunctionOnNextCall(${f})`,
			call(), call(), `const ${f}rows = [${dice.some(5, record)}]`,
			`console.log(${f}rows.map(${f}))`,
			`console.log(${f}rows.${dice.pick('filter', 'find', 'some', 'every', 'findIndex')}` +
			`((u, k) => ${expressions.test(3)}))`];
	},
];

/**
 * @param {Dice} dice
 * @param {string} prefix of its variables
 * @returns {string[]} statements, in which every kind of episode comes three times
 */
function randomScript(dice, prefix) {
	return [...episodes, ...episodes, ...episodes]
		.flatMap((episode, i) => episode(dice, `${prefix}${i}`));
}

module.exports = { randomScript };
