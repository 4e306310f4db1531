// SPDX-License-Identifier: GPL-2.0 OR MIT
// What build.js made. After a statement, "//> TEXT" is a line that it prints.
console.log([...root.keys()].join());
//> scalars,integers,shared,ring,map,set,order,attributes,child,integrity,holes,typed,weak,deep,drained
const scalars = root.get("scalars");
console.log(scalars.slice(0, 6), scalars.slice(6));
//> [ undefined, null, true, false, -1, 0.1 ] [ -0, NaN, -Infinity, 1e+300, '', 'é\x00' ]
console.log(JSON.stringify(root.get("integers")));
//> [-9223372036854775808,18446744073709551615,4294967296]

const three = root.get("shared"), shared = three[0];
console.log(three[1] === shared, three[2] === shared, three[2].text === shared.text);
//> true false true
console.log(shared.text === new Array(151).join("ab"), shared.text.length);
//> true 300
const ring = root.get("ring");
console.log(ring.next[0].get("back") === ring, ring.next[0].get("root") === root);
//> true true

const map = root.get("map"), set = root.get("set");
console.log([...map.values()], map.get(shared), map.get(NaN), map.get(null), map.get("z"));
//> [ 2, 3, 4, 5, 6, 7 ] 4 5 3 7
console.log([...set].indexOf(shared), [...set].filter(member => typeof member !== "object"));
//> 2 [ 3, '1', 1 ]
console.log(Object.keys(root.get("order")));
//> [ 'b', '2', 'a', '1' ]

const attributes = root.get("attributes");
console.log(Object.getOwnPropertyDescriptor(attributes, "plain"));
//> { value: 1, writable: true, enumerable: true, configurable: true }
console.log(Object.getOwnPropertyDescriptor(attributes, "fixed"));
//> { value: 2, writable: false, enumerable: true, configurable: false }
console.log(Object.getOwnPropertyDescriptor(attributes, "hidden"));
//> { value: 3, writable: true, enumerable: false, configurable: true }
console.log(Object.getPrototypeOf(root.get("child")) === shared, Object.keys(root.get("child")));
//> true [ 'own' ]

const levels = root.get("integrity");
console.log(Object.isExtensible(levels[0]), Object.isSealed(levels[0]));
//> false false
console.log(Object.isSealed(levels[1]), Object.isFrozen(levels[1]));
//> true false
console.log(Object.isFrozen(levels[2]), Object.isExtensible(levels[2].a));
//> true true

console.log(root.get("holes")[0], root.get("holes")[1]);
//> [ 1, <1 empty item>, undefined, <1 empty item> ] [ <1000000 empty items>, 'far' ]

const typed = root.get("typed");
console.log(...typed.slice(0, 3));
//> Int8Array(1) [ -128 ] Uint8Array(1) [ 255 ] Uint8ClampedArray(1) [ 255 ]
console.log(...typed.slice(3, 6));
//> Int16Array(1) [ -32768 ] Uint16Array(1) [ 65535 ] Int32Array(1) [ -2147483648 ]
console.log(...typed.slice(6, 9));
//> Uint32Array(2) [ 4294967295, 0 ] Float32Array(1) [ 0.5 ] Float64Array(2) [ 0.1, NaN ]
console.log(...typed.slice(9));
//> BigInt64Array(1) [ -5n ] BigUint64Array(2) [ 0n, 18446744073709551615n ]

const weak = root.get("weak");
console.log(weak[0].get(shared) === ring, weak[1].has(ring), weak[1].has(shared));
//> true true false
console.log(JSON.stringify(root.get("deep")), root.get("drained"));
//> [[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]] Map(1) { 'newer' => 2 }
