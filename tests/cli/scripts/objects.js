// SPDX-License-Identifier: GPL-2.0 OR MIT
// Objects, their attributes and prototypes, and JSON.
const base = { x: 1 }, heir = Object.create(base, { y: { value: 2, enumerable: true } })
console.log(heir.x, "x" in heir, heir.hasOwnProperty("x"), Object.hasOwn(heir, "y"), Object.getPrototypeOf(heir) === base)
//> 1 true false true true
heir.y = 3
//! TypeError
delete heir.y
//! TypeError
Object.setPrototypeOf(base, heir)
//! TypeError
Object.create(1)
//! TypeError
Object.defineProperty(heir, "hidden", { value: "h", writable: true, configurable: true })
Object.defineProperty(heir, "hidden", { writable: false })
console.log(heir, Object.getOwnPropertyNames(heir), Object.getOwnPropertyDescriptor(heir, "hidden"))
//> { y: 2 } [ 'y', 'hidden' ] { value: 'h', writable: false, enumerable: false, configurable: true }
console.log(Object.getOwnPropertyDescriptor(heir, "x"), Object.getOwnPropertyDescriptors(base))
//> undefined {
//>   x: { value: 1, writable: true, enumerable: true, configurable: true }
//> }
Object.defineProperty(heir, "y", { value: 3 })
//! TypeError
console.log(Object.defineProperties({}, { a: { value: 1, enumerable: true }, b: {} }))
//> { a: 1 }
const o = Object.assign({ a: 1 }, { b: [2] }, null, { a: 3 })
console.log(Object.keys(o), Object.values(o), Object.entries(o), Object.entries(["a", , "c"]))
//> [ 'a', 'b' ] [ 3, [ 2 ] ] [ [ 'a', 3 ], [ 'b', [ 2 ] ] ] [ [ '0', 'a' ], [ '2', 'c' ] ]
console.log(Object.fromEntries(new Map([["k", 1]])), Object.keys("ab"), new Object(), o.b === o.b, o === { ...o })
//> { k: 1 } [ '0', '1' ] {} true false
console.log(Object.isExtensible(o), Object.preventExtensions(o) === o, Object.isSealed(o))
//> true true false
o.c = 1
//! TypeError
console.log(Object.isSealed(Object.seal(o)), Object.isFrozen(o), Object.isFrozen(Object.freeze(o)), Object.isFrozen(1))
//> true false true true
Object.keys(null)
//! TypeError
const p = { x: 1, y: 2 }, q = { y: 2, x: 1 }
console.log(%HaveSameMap(p, q), %HaveSameMap(p, { x: 3, y: 4 }), %HasFastProperties(p))
//> false true true
delete p.x; console.log(%HasFastProperties(p), p)
//> false { y: 2 }
console.log(JSON.stringify({ u: undefined, n: [NaN, -0, undefined, , 1e20], s: "\"\n\x01é" }), JSON.stringify(undefined))
//> {"n":[null,0,null,null,100000000000000000000],"s":"\"\n\u0001é"} undefined
console.log(JSON.stringify({ a: [1, {}], b: [] }, null, 1), JSON.stringify([1], null, "--"))
//> {
//>  "a": [
//>   1,
//>   {}
//>  ],
//>  "b": []
//> } [
//> --1
//> ]
console.log(JSON.stringify([1], null, "€€€€€€€€€€€€"))
//> [
//> €€€€€€€€€€1
//> ]
console.log(JSON.parse('{"a": [1.0, null]}'), JSON.parse("1.0") === 1, JSON.parse('"longer than a datum"'))
//> { a: [ 1, null ] } true longer than a datum
JSON.parse("{")
//! SyntaxError
q.q = q; JSON.stringify(q)
//! TypeError
