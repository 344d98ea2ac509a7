// Runs workloads through pkg/engine.js and through chdb-wasm in one Chromium, and prints their times.
//   --only TEXT   just the workloads whose name contains TEXT
//   --runs N      the median of N runs (3)
//   --alone       without the peer
import { existsSync } from 'node:fs';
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

export const folder = join(root, 'tests/bench');
export const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '3' },
    alone: { type: 'boolean' },
  },
});
const engines = options.alone ? ['mergescope'] : ['mergescope', 'chdb-wasm'];

/** Each of `pages` lists the workloads that share a new page and its database. */
export async function sideBySide(pages) {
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
    for (const workloads of pages) {
      const times = await compare(workloads, (engine) => measureOnNewPage(browser, server.url, engine, workloads));
      for (const [index, [ours, theirs]] of times.entries()) {
        if (theirs && workloads[index].timed) ratios.push(theirs / ours);
        const peer = theirs ? [theirs.toFixed(1), `${(theirs / ours).toFixed(1)}x`] : [];
        printRow([workloads[index].name, ours.toFixed(1), ...peer]);
      }
    }
    if (ratios.length > 0) {
      const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
      console.log(`\nWithout start-up: geometric mean ${mean.toFixed(1)}x, lowest ${Math.min(...ratios).toFixed(1)}x`);
    }
  } finally {
    await browser.close();
    server.close();
  }
}

/** For each workload, the median time of each engine. They take turns, so that a busy moment on the machine hits both. */
async function compare(workloads, measure) {
  const runs = engines.map(() => []);
  for (let round = 0; round < Number(options.runs); round++) {
    for (const [index, engine] of engines.entries()) runs[index].push(await measure(engine));
  }
  return workloads.map(({ name }, index) => {
    const answers = [...new Set(runs.flat().map((results) => results[index].answer))];
    if (answers.length > 1) {
      console.error(`The answers to "${name}" differ:\n${answers.map((answer) => answer.slice(0, 400)).join('\n')}`);
      process.exitCode = 1;
    }
    return runs.map((own) => own.map((results) => results[index].milliseconds).sort((a, b) => a - b)[own.length >> 1]);
  });
}

/** The peer runs out of threads if a page is used twice, and now and then on a new one. */
async function measureOnNewPage(browser, url, engine, workloads, tries = 5) {
  const page = await browser.newPage();
  try {
    await page.waitForTimeout(SETTLING_MILLISECONDS);
    await page.goto(`${url}bench/index.html`);
    return await page.evaluate(
      async (task) => (await import('/bench/engines.js')).measure(...task),
      [engine, workloads],
    );
  } catch (error) {
    if (tries === 1 || !error.message.includes('failed to start the thread')) throw error;
  } finally {
    await page.close();
  }
  return measureOnNewPage(browser, url, engine, workloads, tries - 1);
}

function fetchPeer() {
  const prefix = join(cache, PEER);
  const files = join(prefix, 'node_modules/chdb-wasm/dist');
  if (!existsSync(files))
    run('npm', 'install', PEER, '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
  return files;
}

function printRow([name, ...figures]) {
  console.log(name.padEnd(50) + figures.map((figure) => figure.padStart(12)).join(''));
}
