// SPDX-License-Identifier: GPL-2.0 OR MIT
// Maps, Sets, their weak forms and iterators.
const key = {}, m = new Map([[1, "one"], ["1", [1]], [key, null], [NaN, 0], [-0, "zero"]])
console.log(m, m.size, m.get(key), m.get({}), m.has(NaN), m.get(0), m.length)
//> Map(5) { 1 => 'one', '1' => [ 1 ], {} => null, NaN => 0, 0 => 'zero' } 5 null undefined true zero undefined
console.log(m.set("k", 1).set("k", 2) === m, m.delete("k"), m.delete("k"), m.get("1") === m.get("1"))
//> true true false true
console.log([...m.keys()][2] === key, Array.from(m.values()), new Map(m).size)
//> true [ 'one', [ 1 ], null, 0, 'zero' ] 5
const entries = m.entries(), same = entries
console.log(entries.next(), same.next(), entries)
//> { value: [ 1, 'one' ], done: false } { value: [ '1', [ 1 ] ], done: false } [Map Entries] { [ {}, null ], [ NaN, 0 ], [ 0, 'zero' ] }
m.clear(); m.set("a key too long for a datum", "and a value that is as well")
console.log(entries.next(), entries.next())
//> {
//>   value: [ 'a key too long for a datum', 'and a value that is as well' ],
//>   done: false
//> } { value: undefined, done: true }
m.set(2, 2); console.log(entries.next(), entries, m.keys(), m.values())
//> { value: undefined, done: true } [Map Entries] {  } [Map Iterator] { 'a key too long for a datum', 2 } [Map Iterator] { 'and a value that is as well', 2 }
const s = new Set([1, 1, 2.5, "x", key])
console.log(s, s.add(3) === s, s.has(key), s.delete(1), s.size, s.entries(), s.keys(), new Set("aab"))
//> Set(4) { 2.5, 'x', {}, 3 } true true true 4 [Set Entries] { [ 2.5, 2.5 ], [ 'x', 'x' ], [ {}, {} ], [ 3, 3 ] } [Set Iterator] { 2.5, 'x', {}, 3 } Set(2) { 'a', 'b' }
console.log(Array.from(s.entries()), Array.from(m), Array.from(m.keys(), (k, i) => [i, k]))
//> [ [ 2.5, 2.5 ], [ 'x', 'x' ], [ {}, {} ], [ 3, 3 ] ] [
//>   [ 'a key too long for a datum', 'and a value that is as well' ],
//>   [ 2, 2 ]
//> ] [ [ 0, 'a key too long for a datum' ], [ 1, 2 ] ]
const weak = new WeakMap([[key, 1]]), seen = new WeakSet([key])
console.log(weak, weak.get(key), weak.has({}), weak.get(1), weak.has("a"), weak.delete(1), weak.size)
//> WeakMap { <items unknown> } 1 false undefined false false undefined
console.log(seen, seen.has(key), seen.add(s).has(s), seen.delete(key), seen.has(key), seen.has(1))
//> WeakSet { <items unknown> } true true true false false
weak.set(1, 1)
//! TypeError
seen.add("a")
//! TypeError
weak.clear()
//! TypeError
new Map([1])
//! TypeError
new Set(5)
//! TypeError
Map()
//! TypeError
console.log(JSON.stringify([m, s, weak]), JSON.stringify(entries), Object.keys(m), new Map(null), new Set)
//> [{},{},{}] {} [] Map(0) {} Set(0) {}
const list = [1, , 3], values = list.values()
console.log([...list.keys()], [...list.entries()], values, [...values])
//> [ 0, 1, 2 ] [ [ 0, 1 ], [ 1, undefined ], [ 2, 3 ] ] Object [Array Iterator] {} [ 1, undefined, 3 ]
list.push(4); console.log(values.next())
//> { value: undefined, done: true }
