// SPDX-License-Identifier: GPL-2.0 OR MIT
// Functions, which run in the kernel.
const users = [{ name: "Ada", age: 36, tags: ["a"] }, { name: "Bo", age: 7, pet: { kind: "cat" } }]
console.log(users.map(u => u.name), users.filter(u => u.age > 30), users.find(u => u.age < 9).name)
//> [ 'Ada', 'Bo' ] [ { name: 'Ada', age: 36, tags: [ 'a' ] } ] Bo
console.log(users.find(u => u.age > 99), users.findIndex(u => u.pet), users.findLast(u => u).age, users.findLastIndex(u => !u))
//> undefined 1 7 -1
console.log(users.some(u => u.age === 7), users.every(u => u.age > 7), users.every(u => u.name), [].every(u => false))
//> true false true true
console.log(users.map((u, i) => ({ i, kind: u.pet?.kind ?? "none", tags: u.tags || [] })))
//> [
//>   { i: 0, kind: 'none', tags: [ 'a' ] },
//>   { i: 1, kind: 'cat', tags: [] }
//> ]
console.log(users.map(u => u.tags?.includes("a")), users.map(u => u.pet && [u.pet.kind, u.age % 2 ? "odd" : [0]]))
//> [ true, undefined ] [ undefined, [ 'cat', 'odd' ] ]
users.map(u => u.pet.kind)
//! TypeError
console.log([1, , 3].map(x => x * 2), [1, , 3].filter(x => true), [1, , 3].findIndex(x => !x), [, 1].find(x => !x))
//> [ 2, <1 empty item>, 6 ] [ 1, 3 ] 1 undefined
console.log([1, 2, 3].reduce((sum, x) => sum + x), [1, , 3].reduce((list, x) => [list, x], "start"))
//> 6 [ [ 'start', 1 ], 3 ]
;[].reduce((sum, x) => sum + x)
//! TypeError
users.map(1)
//! TypeError
let least = 30; const older = u => u.age > least
console.log(users.filter(older).length); least = 1; console.log(users.filter(older).length)
//> 1
//> 2
function getX(o) { return o.x; }
%PrepareFunctionForOptimization(getX); getX({ x: 1 }); %OptimizeFunctionOnNextCall(getX);
console.log(getX({ x: 2 }), getX({ y: 1, x: "a string too long for a datum" }), getX(5), getX, older, x => x)
//> 2 a string too long for a datum undefined [Function: getX] [Function: older] [Function (anonymous)]
getX()
//! TypeError
const samples = [0, 1, "", "a", null, undefined, NaN, false]
console.log(samples.map(x => [1, NaN, "a"].includes(x)), samples.filter(x => [].includes(x)))
//> [
//>   false, true,
//>   false, true,
//>   false, false,
//>   true,  false
//> ] []
console.log(JSON.stringify(samples.map(x => [x != null, typeof x, x ? 1 : x ? 2 : 3, (x && 0 || x) ?? "?"])))
//> [[true,"number",3,0],[true,"number",1,1],[true,"string",3,""],[true,"string",1,"a"],[false,"object",3,"?"],[false,"undefined",3,"?"],[true,"number",3,null],[true,"boolean",3,false]]
console.log(samples.map(x => !(x == null || !x) && x !== 1 ? "y" : "n").join(""), (() => 4)())
//> nnnynnnn 4
console.log(users.map(u => "pet" in u), users.map(u => u.name.startsWith("A") || -u.age + u.name.length))
//> [ false, true ] [ true, -5 ]
