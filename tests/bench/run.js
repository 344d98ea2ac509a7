// Times every workload in this folder's .json files through pkg/engine.js and through chdb-wasm, in one Chromium.
//   --only TEXT   just the workloads whose name contains TEXT
//   --runs N      the median of N runs (3)
//   --alone       without the peer
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launchChromium } from '../../scripts/chromium.js';
import { PLAYGROUND, serve } from '../../scripts/server.js';
import { root, run } from '../../scripts/shell.js';
import { cache } from '../../scripts/toolchain.js';

const PEER = 'chdb-wasm@0.4.0';
/** A new window keeps the browser busy for a while with pages of its own, which would be timed with either engine. */
const SETTLING_MILLISECONDS = 700;
const START_UP = { name: 'from navigation to the first answer', check: 'SELECT 1' };

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '3' },
    alone: { type: 'boolean' },
  },
});
const folder = join(root, 'tests/bench');
const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
const workloads = [...files.flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8'))), START_UP];
const engines = options.alone ? ['mergescope'] : ['mergescope', 'chdb-wasm'];

const server = await serve({
  routes: { ...PLAYGROUND, '/bench': folder, ...(options.alone ? {} : { '/peer': fetchPeer() }) },
  // The peer cannot create a MergeTree table unless the page is cross-origin isolated.
  headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
});
const browser = await launchChromium();
try {
  console.log(
    `Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}; medians of ${options.runs}, in ms\n`,
  );
  printRow(['Workload', ...engines, ...(options.alone ? [] : ['Ratio'])]);
  const ratios = [];
  for (const workload of workloads.filter(({ name }) => name.includes(options.only))) {
    const [ours, theirs] = await compare(workload);
    if (theirs && workload.timed) ratios.push(theirs / ours);
    printRow([
      workload.name,
      ours.toFixed(1),
      ...(theirs ? [theirs.toFixed(1), `${(theirs / ours).toFixed(1)}x`] : []),
    ]);
  }
  if (ratios.length > 0) {
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    console.log(`\nWithout start-up: geometric mean ${mean.toFixed(1)}x, lowest ${Math.min(...ratios).toFixed(1)}x`);
  }
} finally {
  await browser.close();
  server.close();
}

/** The median time of each engine. They take turns, so that a busy moment on the machine hits both. */
async function compare(workload) {
  const times = engines.map(() => []);
  const answers = new Set();
  for (let round = 0; round < Number(options.runs); round++) {
    for (const [index, engine] of engines.entries()) {
      const { milliseconds, answer } = await measureOnNewPage(engine, workload);
      times[index].push(milliseconds);
      answers.add(answer);
    }
  }
  if (answers.size > 1) throw new Error(`The answers to "${workload.name}" differ:\n${[...answers].join('\n')}`);
  return times.map((list) => list.sort((a, b) => a - b)[list.length >> 1]);
}

/** The peer runs out of threads if a page is used twice. */
async function measureOnNewPage(engine, workload) {
  const page = await browser.newPage();
  try {
    await page.waitForTimeout(SETTLING_MILLISECONDS);
    await page.goto(`${server.url}bench/index.html`);
    return await page.evaluate(
      async (task) => (await import('/bench/engines.js')).measure(...task),
      [engine, workload],
    );
  } finally {
    await page.close();
  }
}

function fetchPeer() {
  const prefix = join(cache, PEER);
  const files = join(prefix, 'node_modules/chdb-wasm/dist');
  if (!existsSync(files))
    run('npm', 'install', PEER, '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
  return files;
}

function printRow([name, ...figures]) {
  console.log(name.padEnd(44) + figures.map((figure) => figure.padStart(12)).join(''));
}
