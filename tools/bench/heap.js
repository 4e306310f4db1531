// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// usage: node --expose-gc heap.js FILE
//
// Print the bytes of heap that FILE's array holds once parsed, then the array.

'use strict';

const fs = require('node:fs');

/** @returns {number} bytes in use after the garbage is gone */
function liveBytes() {
	globalThis.gc();
	globalThis.gc();
	return process.memoryUsage().heapUsed;
}

/**
 * The text dies with this call's frame.
 *
 * @param {string} path
 * @returns {object[]}
 */
function parseFile(path) {
	return JSON.parse(fs.readFileSync(path, 'utf8'));
}

const before = liveBytes();
const records = parseFile(process.argv[2]);

console.log(liveBytes() - before);
console.log(JSON.stringify(records));
