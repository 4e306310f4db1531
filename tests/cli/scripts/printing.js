// SPDX-License-Identifier: GPL-2.0 OR MIT
// What console.log prints.
console.log()
//>
console.log("%s is %d%% of %i, %j %o%c|%s", "a", 1.5, 2.7, { a: "b" }, "q", "css"); console.log("%s %x", 1, 2, "100%")
//> a is 1.5% of 2, {"a":"b"} 'q'|%s
//> 1 %x 2 100%
console.log(["it's", "\"it's\"", "'\"`", "\n\t\x1b\x7f\x85\\"], { "a-b": 1, "": 2, _x1: 3, $: 4 })
//> [ "it's", `"it's"`, '\'"`', '\n\t\x1B\x7F\x85\\' ] { 'a-b': 1, '': 2, _x1: 3, '$': 4 }
console.log({ a: { b: { c: { d: 1 }, e: [1], f: {}, g: new Map([[1, 1]]), h: new Set } } })
//> {
//>   a: { b: { c: [Object], e: [Array], f: {}, g: [Map], h: Set(0) {} } }
//> }
console.log({ first: "a string of some length", second: "another string of some length", third: [1] })
//> {
//>   first: 'a string of some length',
//>   second: 'another string of some length',
//>   third: [ 1 ]
//> }
console.log([1, 2, 3, 4, 5, 6], [1, 20, 300, 4000, 5, 60, 700, 8000], ["a", "bb", , "dddd", 5, "f", "구멍", "h"])
//> [ 1, 2, 3, 4, 5, 6 ] [
//>      1,   20, 300,
//>   4000,    5,  60,
//>    700, 8000
//> ] [ 'a', 'bb', <1 empty item>, 'dddd', 5, 'f', '구멍', 'h' ]
console.log(Array.from({ length: 103 }, (v, i) => i * i))
//> [
//>      0,    1,    4,    9,   16,   25,   36,   49,   64,   81,
//>    100,  121,  144,  169,  196,  225,  256,  289,  324,  361,
//>    400,  441,  484,  529,  576,  625,  676,  729,  784,  841,
//>    900,  961, 1024, 1089, 1156, 1225, 1296, 1369, 1444, 1521,
//>   1600, 1681, 1764, 1849, 1936, 2025, 2116, 2209, 2304, 2401,
//>   2500, 2601, 2704, 2809, 2916, 3025, 3136, 3249, 3364, 3481,
//>   3600, 3721, 3844, 3969, 4096, 4225, 4356, 4489, 4624, 4761,
//>   4900, 5041, 5184, 5329, 5476, 5625, 5776, 5929, 6084, 6241,
//>   6400, 6561, 6724, 6889, 7056, 7225, 7396, 7569, 7744, 7921,
//>   8100, 8281, 8464, 8649, 8836, 9025, 9216, 9409, 9604, 9801,
//>   ... 3 more items
//> ]
console.log(Array.from({ length: 7 }, (v, i) => ({ index: i, name: "a longer entry" })))
//> [
//>   { index: 0, name: 'a longer entry' },
//>   { index: 1, name: 'a longer entry' },
//>   { index: 2, name: 'a longer entry' },
//>   { index: 3, name: 'a longer entry' },
//>   { index: 4, name: 'a longer entry' },
//>   { index: 5, name: 'a longer entry' },
//>   { index: 6, name: 'a longer entry' }
//> ]
console.log(["a first line that is long enough to need splitting,\nand a second line that follows it\n"])
//> [
//>   'a first line that is long enough to need splitting,\n' +
//>     'and a second line that follows it\n'
//> ]
const loop = { list: [] }; loop.list.push(loop, loop.list); console.log(loop, new Map([[loop, new Set([[]])]]))
//> <ref *1> { list: <ref *2> [ [Circular *1], [Circular *2] ] } Map(1) {
//>   <ref *1> { list: <ref *2> [ [Circular *1], [Circular *2] ] } => Set(1) { [] }
//> }
