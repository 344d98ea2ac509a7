// What is done over and over must leave nothing behind. MOUNTS sets how often the element is put in and taken out.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { eventually, pageTest } from './support.js';

const RUNS = 1000;
const MOUNTS = Number(process.env.MOUNTS ?? 50);
/** Rounds in which caches fill and code is compiled. */
const WARM_UP = 20;
/** V8 goes on optimizing code, which counts as heap. A leaked element is caught by the other measures. */
const HEAP_NOISE_BYTES = 1_500_000;
/** The counts of nodes and listeners vary by a few. A leak adds at least one in every round. */
const STRAYS = 10;

const SQL = `CREATE TABLE t (k UInt8, n UInt8) ENGINE = SummingMergeTree ORDER BY k;
  CREATE MATERIALIZED VIEW v ENGINE = AggregatingMergeTree ORDER BY k AS SELECT k, avgState(n) AS a FROM t GROUP BY k;
  INSERT INTO t VALUES (1, 1), (2, 2);`;
const FIGURE = `<merge-scope><pre>${SQL}</pre></merge-scope>`;
const html = `<!doctype html><link rel="icon" href="pkg/README.md">
  <script type="module" src="pkg/mergescope.js"></script><body>${FIGURE}`;

/** Runs in the page and in each worker, before the module is instantiated there. */
function exposeModule() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => (globalThis.instance = await instantiate(...args));
}

async function prepare(page) {
  await page.addInitScript(exposeModule);
  await page.route('**/worker.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${exposeModule})();${await response.text()}` });
  });
}

async function measure(page, session) {
  await page.requestGC();
  const { nodes, jsEventListeners: listeners } = await session.send('Memory.getDOMCounters');
  const { usedSize: heap } = await session.send('Runtime.getHeapUsage');
  const inModule = (scope) => scope?.evaluate(() => globalThis.instance.exports.bytesInUse());
  const workers = page.workers();
  const [pageBytes, engineBytes] = [await inModule(page), await inModule(workers.at(-1))];
  return { nodes, listeners, workers: workers.length, heap, pageBytes, engineBytes };
}

/** Measures until nothing but the heap changes, since verdicts and finalizers come late. */
async function measureAtRest(page, session) {
  await page.getByRole('textbox', { name: 'Script' }).waitFor();
  await eventually(async () => [await page.locator('[aria-busy]').count(), page.workers().length], [0, 1]);
  const readings = [];
  await eventually(async () => {
    readings.unshift(await measure(page, session));
    return readings.slice(0, 3).filter((it) => isDeepStrictEqual({ ...it, heap: 0 }, { ...readings[0], heap: 0 })).length;
  }, 3);
  return readings[0];
}

async function assertNoGrowth(page, rounds, repeat) {
  const session = await page.context().newCDPSession(page);
  await repeat(WARM_UP);
  const before = await measureAtRest(page, session);
  await repeat(rounds);
  const after = await measureAtRest(page, session);
  console.table({ before, [`after ${rounds}`]: after });
  // The smallest leak in the module would be a few bytes a round.
  const allowed = { nodes: STRAYS, listeners: STRAYS, heap: HEAP_NOISE_BYTES, pageBytes: rounds, engineBytes: rounds };
  const grown = Object.keys(allowed).filter((name) => !(after[name] - before[name] <= allowed[name]));
  assert.deepEqual(grown, []);
}

pageTest('rounds of run and reset leak nothing', { html, prepare }, (_, page) =>
  assertNoGrowth(page, RUNS, (rounds) =>
    page.locator('merge-scope').evaluate(async (element, rounds) => {
      for (let round = 0; round < rounds; round++) {
        const { failure } = await element.run(`INSERT INTO t VALUES (1, ${round % 100}); OPTIMIZE TABLE v FINAL`);
        if (failure) throw new Error(failure.message);
        await element.reset();
      }
    }, rounds),
  ),
);

pageTest('rounds of mounting and removing the element leak nothing', { html, prepare }, (_, page) =>
  assertNoGrowth(page, MOUNTS, (rounds) =>
    page.evaluate(
      async ([figure, rounds]) => {
        for (let round = 0; round < rounds; round++) {
          document.body.innerHTML = figure;
          await document.body.firstChild.ready;
        }
      },
      [FIGURE, rounds],
    ),
  ),
);
