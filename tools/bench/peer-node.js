// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// usage: node peer-node.js filter FILE FUNCTION
//        node peer-node.js search FILE LENGTH
//
// FILE is a JSON array: of records, or of LENGTH integers and then those to find
// among them. Print the nanoseconds for a record or a search, a count and a sum.

'use strict';

const fs = require('node:fs');
const v8 = require('node:v8');

const WARM_UP_RUNS = 5;
const TIMED_RUNS = 5;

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

/** @type {Record<string, (items: any[], detail: string) => number[]>} */
const jobs = {
	filter(records, source) {
		const { nanoseconds, result } = timeOptimised(`return items.filter(${source})`, records);

		return [nanoseconds / records.length, result.length,
			result.reduce((sum, record) => sum + record.id, 0)];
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
};

const [job, path, detail] = process.argv.slice(2);

console.log(jobs[job](JSON.parse(fs.readFileSync(path, 'utf8')), detail).join(' '));
