import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const queens = instance.exports;
assert.deepEqual([8, 11, 12].map((n) => queens.count(n)), [92, 2680, 14200]);
assert.equal(queens.count_constrained(12), 500);
assert.equal(queens.list(9), 352);
assert.deepEqual([6, 30, 200].map((n) => queens.solve(n)), [0, 1, 1]);
assert.equal(queens.first_column_of_seed_7(5000), 2197);
assert.ok(Math.abs(queens.errors_of_estimate(10)) < 5);
console.log('WebAssembly: ok under Node');
