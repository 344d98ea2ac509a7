// The element and its worker.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const SQL =
  'CREATE TABLE t (k UInt8) ENGINE = MergeTree ORDER BY k; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2);';
const ENDLESS = 'SELECT sum(intHash64(number)) FROM numbers(1000000000000);';
const html = `<!doctype html><link rel="icon" href="pkg/README.md"><script type="module" src="pkg/mergescope.js"></script>
  <merge-scope><pre>${SQL}</pre></merge-scope>`;
const policy = (rules) => ({
  'content-security-policy': `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; ${rules}`,
});

async function cancelsAndKeepsItsWork(playground, page) {
  await playground.paste(`${SQL} ${ENDLESS}`);
  await page.getByRole('button', { name: 'Run all' }).click();
  await page.getByText(/Running step 4: [\d,]+ rows read/).waitFor();
  await playground.click('Cancel');
  await playground.click('Merge next');
  assert.deepEqual(await playground.parts('t'), ['all_1_2_1']);
  assert.ok((await playground.script()).includes(ENDLESS));
}

pageTest(
  'under a strict policy the engine is in a worker, and long work can be cancelled',
  { html, headers: policy('') },
  async (playground, page) => {
    assert.equal(page.workers().length, 1);
    await cancelsAndKeepsItsWork(playground, page);
  },
);

pageTest(
  'where workers are forbidden it all works in the page',
  { html, headers: policy("worker-src 'none'"), allowErrors: /worker/ },
  async (playground, page) => {
    assert.equal(page.workers().length, 0);
    await cancelsAndKeepsItsWork(playground, page);
  },
);

pageTest(
  'a dead engine is restarted, and the statement that it died in is named',
  { html },
  async (playground, page) => {
    await playground.paste(`${SQL} ${ENDLESS}`);
    await page.getByRole('button', { name: 'Run all' }).click();
    await page.getByText('Running step 4').waitFor();
    await page.workers()[0].evaluate(() => {
      performance.now = () => {
        throw new Error('simulated crash');
      };
    });
    await playground.panelSays(/crashed.*simulated crash/);
    await eventually(async () => (await page.locator('.sql-error').allTextContents()).join(''), ENDLESS);
    assert.deepEqual(await playground.parts('t'), ['all_1_1_0', 'all_2_2_0']);
  },
);

pageTest('an engine that does not hear Cancel is replaced', { html }, async (playground, page) => {
  await playground.paste(`${SQL} ${ENDLESS}`);
  await page.workers()[0].evaluate(() => {
    const hear = self.onmessage;
    // Cancel is the only request of one byte.
    self.onmessage = (event) => event.data.length > 1 && hear(event);
  });
  await page.getByRole('button', { name: 'Run all' }).click();
  await page.getByText('Running step 4').waitFor();
  await playground.click('Cancel');
  assert.deepEqual(await playground.parts('t'), ['all_1_1_0', 'all_2_2_0']);
});

pageTest('removing the element ends its worker', { html }, async (_, page) => {
  await page.evaluate(() => document.querySelector('merge-scope').remove());
  await eventually(() => page.workers().length, 0);
});
