// SPDX-License-Identifier: GPL-2.0 OR MIT
root.set("scalars", [undefined, null, true, false, -1, 0.1, -0, NaN, -Infinity, 1e300, "", "é\0"]);
root.set("integers", JSON.parse("[-9223372036854775808, 18446744073709551615, 4294967296]"));

// An image holds a string as long as this only once.
const text = new Array(151).join("ab");
const shared = {text};
root.set("shared", [shared, shared, {text}]);

const ring = {name: "ring", next: []};
ring.next.push(new Map([["back", ring], ["root", root]]));
root.set("ring", ring);

const map = new Map([["z", 1], [2, 2], [null, 3], [shared, 4], [NaN, 5], ["a", 6]]);
map.delete("z");
map.set("z", 7);
root.set("map", map);
root.set("set", new Set([3, "1", shared, 1]));
root.set("order", {b: 1, 2: 2, a: 3, 1: 4});

const attributes = {plain: 1};
Object.defineProperty(attributes, "fixed", {value: 2, enumerable: true});
Object.defineProperty(attributes, "hidden", {value: 3, writable: true, configurable: true});
root.set("attributes", attributes);

const child = Object.create(shared);
child.own = 1;
root.set("child", child);

root.set("integrity", [Object.preventExtensions({a: 1}), Object.seal([1]), Object.freeze({a: [1]})]);

const sparse = [];
sparse[1000000] = "far";
root.set("holes", [[1, , undefined, , ], sparse]);

root.set("typed", [
	new Int8Array([-128]), new Uint8Array([255]), new Uint8ClampedArray([300]),
	new Int16Array([-32768]), new Uint16Array([65535]), new Int32Array([-2147483648]),
	new Uint32Array([4294967295, 0]), new Float32Array([0.5]), new Float64Array([0.1, NaN]),
	new BigInt64Array(1), new BigUint64Array(2),
]);

root.set("weak", [new WeakMap([[shared, ring]]), new WeakSet([ring])]);
root.set("deep", JSON.parse("[[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]"));
root.set("drained", new Map([["kept", 1]]));
