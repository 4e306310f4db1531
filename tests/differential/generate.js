// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// usage: node --allow-natives-syntax generate.js DIR SEED...
//
// For each seed, write cases and what node answers to them:
//
//	script-SEED.js, .out		a script, and what it prints
//	query-SEED.json			rows
//	query-SEED-N.args, .out		options for kshapectl query, one a line, and its results

'use strict';

const fs = require('node:fs');
const util = require('node:util');
const vm = require('node:vm');

const { Dice } = require('./dice');
const { Expressions, randomRecord } = require('./functions');
const { randomScript } = require('./statements');

/* Enough to turn a function hot, and again after a deopt. */
const ROWS = 2500;
const QUERIES = 8;

/** @param {string} path @param {unknown[]} lines */
function writeLines(path, lines) {
	fs.writeFileSync(path, lines.map(line => `${line}\n`).join(''));
}

/**
 * Each statement is a script of its own, so that the next runs after one that throws.
 *
 * @param {string[]} statements
 * @returns {string[]} what they print
 */
function transcript(statements) {
	const { log } = console;
	const printed = [];

	console.log = (...values) => printed.push(util.format(...values));
	for (const statement of statements) {
		try {
			vm.runInThisContext(`'use strict'; ${statement}`);
		} catch (error) {
			if (!(error instanceof TypeError))
				throw error;
		}
	}
	console.log = log;
	return printed;
}

/**
 * @param {Dice} dice
 * @param {Expressions} expressions
 * @param {[string | number, object][]} entries
 * @returns {{options: string[], results: unknown[]}}
 */
function randomQuery(dice, expressions, entries) {
	const mode = dice.pick('', '', '', '--count', '--min', '--max');
	const ordered = () => dice.pick(expressions.number(3), expressions.string(3));
	const sources = [dice.pick(expressions.test(3), expressions.test(2), expressions.any(2)),
		mode ? ordered() : expressions.projection(2)].map(body => `(u, k) => ${body}`);
	const [where, select] = sources.map(source => vm.runInThisContext(source));
	const limit = dice.pick(ROWS, ROWS, 1 + dice.below(ROWS));
	const options = ['--where', sources[0], '--limit', `${limit}`];
	const results = entries.filter(([k, u]) => where(u, k)).slice(0, limit)
		.map(([k, u]) => select(u, k));

	if (mode === '--count')
		return { options: [...options, mode], results: [results.length] };
	options.push('--select', sources[1]);
	if (!mode || !results.length)
		return { options, results };
	return {
		options: [...options, mode],
		results: [results.reduce((a, b) => (mode === '--min' ? b < a : b > a) ? b : a)],
	};
}

/** @param {string} stem @param {number} seed */
function writeQueries(stem, seed) {
	const dice = new Dice(seed);
	const keyType = seed % 2 ? 'integer' : 'string';
	/* Odd records start only once the functions are hot, or else are everywhere. */
	const oddness = row => seed % 3 ? (row > ROWS / 2) * 10 : 400;
	const entries = Array.from({ length: ROWS }, (_, row) =>
		[keyType === 'integer' ? row : `key${row}`, randomRecord(dice, oddness(row))]);

	writeLines(`${stem}.json`, [JSON.stringify(keyType === 'integer' ?
		entries.map(([, record]) => record) : Object.fromEntries(entries))]);
	for (let i = 0; i < QUERIES; i++) {
		const { options, results } = randomQuery(dice, new Expressions(dice, keyType), entries);

		writeLines(`${stem}-${i}.args`, options);
		writeLines(`${stem}-${i}.out`, results.map(result => JSON.stringify(result)));
	}
}

const [directory, ...seeds] = process.argv.slice(2);

for (const seed of seeds) {
	const statements = randomScript(new Dice(Number(seed)), `s${seed}_`);

	writeLines(`${directory}/script-${seed}.js`, statements.map(statement => `${statement};`));
	writeLines(`${directory}/script-${seed}.out`, transcript(statements));
	writeQueries(`${directory}/query-${seed}`, Number(seed));
}
