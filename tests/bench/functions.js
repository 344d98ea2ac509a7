// Times each statement of functions.sql through pkg/engine.js and through chdb-wasm: many features, on one table.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder, options, sideBySide } from './side-by-side.js';

/** The peer runs out of threads on a page that does much more. */
const STATEMENTS_ON_A_PAGE = 8;

const [head, ...named] = readFileSync(join(folder, 'functions.sql'), 'utf8').split('\n\n');
const setup = head.split('\n').slice(1);
const workloads = named
  .map((text) => text.replace('-- ', '').split('\n'))
  .filter(([name]) => name.includes(options.only))
  .map(([name, sql], index) => ({ name, setup: index % STATEMENTS_ON_A_PAGE ? [] : setup, timed: [sql] }));
const pages = [];
while (workloads.length > 0) pages.push(workloads.splice(0, STATEMENTS_ON_A_PAGE));
await sideBySide(pages);
