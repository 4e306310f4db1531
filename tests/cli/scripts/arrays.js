// SPDX-License-Identifier: GPL-2.0 OR MIT
// Arrays and typed arrays.
const a = [3, 1, 2]
console.log(a.push(10, 4), a.pop(), a.shift(), a.unshift(7, 8), a, [].pop(), a.at(-1), a.at(9))
//> 5 4 3 5 [ 7, 8, 1, 2, 10 ] undefined 10 undefined
console.log(a.slice(1, -1), a.slice(), a.splice(1, 2, "x"), a.splice(-1), a.splice(), a.splice(0, -1), a)
//> [ 8, 1, 2 ] [ 7, 8, 1, 2, 10 ] [ 8, 1 ] [ 10 ] [] [] [ 7, 'x', 2 ]
console.log(a.concat([1, , 2], 3, [[4]]), a.concat() === a, new Array(3).fill(0, 1), Array(2, 3))
//> [ 7, 'x', 2, 1, <1 empty item>, 2, 3, [ 4 ] ] false [ <1 empty item>, 0, 0 ] [ 2, 3 ]
console.log([NaN].indexOf(NaN), [NaN].includes(NaN), [, 1].includes(undefined), [1, 2, 1].indexOf(1, 1))
//> -1 true true 2
console.log([1, 2, 1].lastIndexOf(1), [1, 2, 1].lastIndexOf(1, -2), [, 1].lastIndexOf(undefined))
//> 2 0 -1
console.log([1, [2, [3]], null, , -0].join("-"), [1, 2].join(), [1, , 3, 4].reverse())
//> 1-2,3---0 1,2 [ 4, 3, <1 empty item>, 1 ]
console.log([10, 9, undefined, , 1].sort(), [10, 9, 1].sort((x, y) => x - y), Array.of(3))
//> [ 1, 10, 9, undefined, <1 empty item> ] [ 1, 9, 10 ] [ 3 ]
console.log(Array.from({ length: 2, 0: "a" }), Array.from({}), Array.from([, 1]), Array.isArray(a))
//> [ 'a', undefined ] [] [ undefined, 1 ] true
a.length = 1; a[3] = 1; console.log(a, delete a[0], a, 0 in a, 3 in a, "length" in a, Object.keys(a))
//> [ <3 empty items>, 1 ] true [ <3 empty items>, 1 ] false true true [ '3' ]
a.length = -1
//! RangeError
new Array(1.5)
//! RangeError
delete a.length
//! TypeError
Array.from(null)
//! TypeError
const sparse = []; sparse[4294967294] = 1; console.log(sparse, sparse.length, %HasDictionaryElements(sparse))
//> [ <4294967294 empty items>, 1 ] 4294967295 true
const kinds = [1]; console.log(%HasSmiElements(kinds), %HasFastPackedElements(kinds), %HaveSameMap(kinds, [2]))
//> true true true
kinds.push(0.5); console.log(%HasDoubleElements(kinds), %HasSmiOrObjectElements(kinds), %HaveSameMap(kinds, [2]))
//> true false false
kinds[3] = {}; console.log(%HasObjectElements(kinds), %HasHoleyElements(kinds), %HasPackedElements(kinds))
//> true true false
const frozen = Object.freeze([1]); console.log(Object.isFrozen(frozen), %HasFastElements(frozen))
//> true false
frozen[0] = 2
//! TypeError
frozen.pop()
//! TypeError
const bytes = new Uint8Array([1, 256, -1, 1.9]); bytes[9] = 1; bytes[-1] = 1
console.log(bytes, bytes[9], bytes.length, %HasFixedUint8Elements(bytes), Array.isArray(bytes))
//> Uint8Array(4) [ 1, 0, 255, 1 ] undefined 4 true false
console.log(new Uint8ClampedArray([300, 1.5, 2.5]), new Float32Array([0.1]), new Int16Array(2), new Int8Array)
//> Uint8ClampedArray(3) [ 255, 2, 2 ] Float32Array(1) [ 0.10000000149011612 ] Int16Array(2) [ 0, 0 ] Int8Array(0) []
bytes.set([7, 8], 2); console.log(bytes.slice(1), bytes.indexOf(8), bytes.join(), JSON.stringify(bytes))
//> Uint8Array(3) [ 0, 7, 8 ] 3 1,0,7,8 {"0":1,"1":0,"2":7,"3":8}
console.log(bytes.map(x => x * 100), bytes.filter(x => x > 1), bytes.fill(5, 3), new BigInt64Array(1))
//> Uint8Array(4) [ 100, 0, 188, 32 ] Uint8Array(2) [ 7, 8 ] Uint8Array(4) [ 1, 0, 7, 5 ] BigInt64Array(1) [ 0n ]
console.log(new Float64Array([10, NaN, 9, -1]).sort(), new Int32Array(new Set([4])), [...bytes])
//> Float64Array(4) [ -1, 9, 10, NaN ] Int32Array(1) [ 4 ] [ 1, 0, 7, 5 ]
bytes.set([1, 2], 3)
//! RangeError
bytes.push(1)
//! TypeError
new Uint8Array(-1)
//! RangeError
