// SPDX-License-Identifier: GPL-2.0 OR MIT
// Literals, declarations and operators.
console.log(0x1f, 0o17, 0b101, 1_000, .5, 5., 1e3, 1.0, -0, 1e-7, 1e20, 1e21, -1.5e20, 1e400)
//> 31 15 5 1000 0.5 5 1000 1 -0 1e-7 100000000000000000000 1e+21 -150000000000000000000 Infinity
console.log('a\'b', "\x41\u0042\u{43}\ud83d\ude00", "a\qb", "\0".length, "구멍" === "\uad6c\uba4d")
//> a'b ABC😀 aqb 1 true
let a = 1, b; var c; /* a comment */ console.log(a, b, c, d, early(2))
//> 1 undefined undefined undefined 3
var d = 4; var d; function early(x) { return x + 1 }
console.log(late)
//! ReferenceError
const late = 1;;
late = 2
//! TypeError
missing = 2
//! ReferenceError
a += 2; a *= a; a -= 1; a /= 16; a **= 2; a %= 1; console.log(a, b = c = 7, b)
//> 0.25 7 7
console.log(1 + 2 * 3 - 4 / 8, 2 ** 3 ** 2, (-2) ** 31, 2 ** -1, -7 % 3, -4 % 2, 0.1 + 0.2, 1 / 0)
//> 6.5 512 -2147483648 0.5 -1 -0 0.30000000000000004 Infinity
console.log(0 * -1, - -1, -a, 0 / 0, Object.is(0 / 0, NaN), Object.is(0, -0), "k" + 1 + null)
//> -0 1 -0.25 NaN true false k1null
console.log(Object.is(-NaN, NaN), Object.is(-(0 / 0), NaN))
//> true true
console.log(1 < 2, "b" >= "a", "a" < "ab", 1 <= NaN, 1 < undefined, 0 === -0, NaN !== NaN, 1 === "1")
//> true true true false false true true false
console.log(0 || "x", 1 && 0, null ?? 3, 0 ?? 3, !"", !NaN, ![], b == null, undefined != null, a?.5:1)
//> x 0 3 0 true true false false false 0.5
console.log(typeof a, typeof "", typeof null, typeof [], typeof early, typeof nowhere, typeof true)
//> number string object object function undefined boolean
const o = { a, "b c": 2, [d + "k"]: 3, 1.5: 4, new: 5, ...{ e: 6 }, a: 7, }
console.log(o, o.new, o[1.5], o.x?.y.z, o.x?.[0], o.x?.has(1), o?.a)
//> { a: 7, 'b c': 2, '4k': 3, '1.5': 4, new: 5, e: 6 } 5 4 undefined undefined undefined 7
o.x.y
//! TypeError
null[0] = 1
//! TypeError
o.a()
//! TypeError
1 in 2
//! TypeError
console.log([, 1, , ], [, ], [...new Set([1, 2]), ..."añ"], [1, 2][-1], [1, 2]["1"], "abc"[1])
//> [ <1 empty item>, 1, <1 empty item> ] [ <1 empty item> ] [ 1, 2, 'a', 'ñ' ] undefined 2 b
console.log("abc".startsWith("ab"), "abc".endsWith("bc"), "abc".includes("x"), "a".startsWith("ab"))
//> true true false false
const 이름 = { 값: 1 }; console.log(이름.값)
//> 1
