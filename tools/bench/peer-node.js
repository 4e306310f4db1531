// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// usage: node peer-node.js filter FILE FUNCTION
//        node peer-node.js search|get FILE LENGTH
//        node --expose-gc peer-node.js parse|stringify FILE
//
// FILE is a JSON array: of records, or of LENGTH integers and then those to find
// among them. Print the nanoseconds for a record or a search, a count and a sum.

'use strict';

const fs = require('node:fs');
const v8 = require('node:v8');

const WARM_UP_RUNS = 5;
const TIMED_RUNS = 5;
const JSON_RUNS = 2;

v8.setFlagsFromString('--allow-natives-syntax');

/**
 * Make a function, run it until it is optimised, and time it. With the array and the
 * callback in one function, V8 inlines both the method and the callback.
 *
 * @param {string} body
 * @param {unknown[]} items its first argument
 * @param {unknown[]} [sought] its second
 * @returns {{nanoseconds: number, result: any}} the median run's time, and its result
 */
function timeOptimised(body, items, sought) {
	const job = new Function('items', 'sought', body);
	const times = [];
	let result;

	new Function('job', '%PrepareFunctionForOptimization(job)')(job);
	for (let run = 0; run < WARM_UP_RUNS + TIMED_RUNS; run++) {
		if (run === 2)
			new Function('job', '%OptimizeFunctionOnNextCall(job)')(job);
		const start = process.hrtime.bigint();

		result = job(items, sought);
		times.push(Number(process.hrtime.bigint() - start));
	}
	const timed = times.slice(WARM_UP_RUNS).sort((a, b) => a - b);

	return { nanoseconds: timed[TIMED_RUNS >> 1], result };
}

/**
 * @param {() => any} job run on a heap with no garbage
 * @returns {{nanoseconds: number, result: any}} of the last run; the others warm up
 */
function timeOnCleanHeap(job) {
	let nanoseconds, result;

	for (let run = 0; run < JSON_RUNS; run++) {
		result = undefined;
		globalThis.gc();
		const start = process.hrtime.bigint();

		result = job();
		nanoseconds = Number(process.hrtime.bigint() - start);
	}
	return { nanoseconds, result };
}

const tallyIds = records => [records.length, records.reduce((sum, record) => sum + record.id, 0)];

/** @type {Record<string, (items: any[], detail: string) => number[]>} */
const jobs = {
	filter(records, source) {
		const { nanoseconds, result } = timeOptimised(`return items.filter(${source})`, records);

		return [nanoseconds / records.length, ...tallyIds(result)];
	},

	search(numbers, length) {
		const sought = numbers.splice(Number(length));
		const { nanoseconds, result } = timeOptimised(`
			let count = 0, sum = 0;
			for (let i = 0; i < sought.length; i++) {
				const index = items.indexOf(sought[i]);
				if (index >= 0) { count++; sum += index; }
			}
			return [count, sum];`, numbers, sought);

		return [nanoseconds / sought.length, ...result];
	},

	get(numbers, length) {
		const sought = numbers.splice(Number(length));
		const { nanoseconds, result } = timeOptimised(`
			let count = 0, sum = 0;
			for (let i = 0; i < sought.length; i++) {
				const value = items.get(sought[i]);
				if (value !== undefined) { count++; sum += value; }
			}
			return [count, sum];`, new Map(numbers.map(n => [n, n])), sought);

		return [nanoseconds / sought.length, ...result];
	},

	parse() {
		const { nanoseconds, result } = timeOnCleanHeap(() => JSON.parse(text));

		return [nanoseconds / result.length, ...tallyIds(result)];
	},

	stringify(records) {
		const { nanoseconds, result } = timeOnCleanHeap(() => JSON.stringify(records));
		const bytes = Buffer.from(result);
		let sum = 0;

		for (let i = 0; i < bytes.length; i++)
			sum += bytes[i];
		return [nanoseconds / records.length, bytes.length, sum];
	},
};

const [job, path, detail] = process.argv.slice(2);
const text = fs.readFileSync(path, 'utf8');

console.log(jobs[job](job === 'parse' ? [] : JSON.parse(text), detail).join(' '));
