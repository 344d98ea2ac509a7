// Accessibility, widths, motion and large scenes.
import assert from 'node:assert/strict';
import { assertAccessible, eventually, pageTest } from './support.js';

const boxes = (page) =>
  page.locator('.card').evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().toJSON()));

function assertApart(cards) {
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(!cards.some((a) => cards.some((b) => overlap(a, b))));
}

for (const [width, colorScheme] of [
  [1440, 'light'],
  [1440, 'dark'],
  [720, 'dark'],
  [390, 'light'],
]) {
  pageTest(
    `at ${width} px, ${colorScheme}: all fits, and axe finds nothing serious`,
    { viewport: { width, height: 900 }, colorScheme },
    async (playground, page) => {
      const stats = playground.card('shop_stats');
      const views = {
        start: () => playground.panelSays(/north/),
        merge: () =>
          playground
            .click('Merge next', stats)
            .then(() => playground.click('Next key'))
            .then(() => playground.panelSays(/key 2/)),
        state: () =>
          stats
            .getByRole('button', { name: /sum 1200/ })
            .click()
            .then(() => playground.panelSays(/Final value/)),
        history: () => playground.click('History', stats).then(() => playground.panelSays(/amplification/)),
        table: () => playground.click('New table').then(() => playground.panelSays(/CREATE TABLE/)),
        view: () => playground.click('New view').then(() => playground.panelSays(/countMerge/)),
        rows: () => playground.click('Insert rows').then(() => playground.panelSays(/Type some values/)),
        automatic: () => playground.click('Merges: by hand').then(() => playground.panelSays(/active parts now/)),
      };
      for (const [name, open] of Object.entries(views)) {
        await open();
        await assertAccessible(page, name);
        assert.ok(
          (await page.evaluate(() => document.documentElement.scrollWidth)) <= width,
          `${name} scrolls sideways`,
        );
        const cards = await boxes(page);
        assertApart(cards);
        assert.ok(cards.every((card) => card.right <= width));
      }
      await playground.run('SELECT nope');
      await assertAccessible(page, 'failure');
    },
  );
}

pageTest('parts are selected, merged and opened by keyboard alone', async (playground, page) => {
  const tabTo = async (target) => {
    for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus'))); presses++) {
      assert.ok(presses < 60, 'Tab never got there');
      await page.keyboard.press('Tab');
    }
  };
  const stats = playground.card('shop_stats');
  for (const name of ['all_2_2_1', 'all_3_3_1']) {
    await tabTo(stats.getByRole('checkbox', { name }));
    await page.keyboard.press('Space');
  }
  await tabTo(stats.getByRole('button', { name: 'Merge selected' }));
  await page.keyboard.press('Enter');
  await eventually(() => playground.parts('shop_stats'), ['all_1_1_1', 'all_2_3_2']);
  await stats.locator('button.state').first().focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await playground.panelSays(/uniqExactMerge/);
  await page.keyboard.press('Escape');
  await eventually(() => stats.locator('button.state:focus').allTextContents(), ['{7, 9} → 2']);
});

for (const [reducedMotion, moves] of [
  ['no-preference', true],
  ['reduce', false],
]) {
  pageTest(
    `with reduced motion at ${reducedMotion}, rows ${moves ? 'move' : 'stay still'} in a merge`,
    { reducedMotion },
    async (playground, page) => {
      await page.evaluate(() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (...options) {
          window.rowsMoved ||= this.matches('[data-row]');
          return animate.apply(this, options);
        };
      });
      await playground.click('Merge next', playground.card('orders'));
      assert.equal(await page.evaluate(() => window.rowsMoved === true), moves);
    },
  );
}

pageTest(
  'twelve tables in cascades are laid out, and can be zoomed, panned and collapsed',
  async (playground, page) => {
    const table = (index) => `CREATE TABLE t${index} (k UInt8, v UInt64) ENGINE = SummingMergeTree ORDER BY k;`;
    const view = (index) =>
      `CREATE MATERIALIZED VIEW v${index} TO t${index} AS SELECT k, sum(v) AS v FROM t${(index - 1) >> 1} GROUP BY k;`;
    const indices = [...Array(12).keys()];
    await playground.run(
      [...indices.map(table), ...indices.slice(1).map(view), 'INSERT INTO t0 VALUES (1, 1);'].join('\n'),
    );
    const before = await boxes(page);
    assert.equal(before.length, 23);
    assertApart(before);

    await page.mouse.move(before[0].left + 100, before[0].bottom + 100);
    await page.mouse.down();
    await page.mouse.move(before[0].left + 20, before[0].bottom + 20, { steps: 4 });
    await page.mouse.up();
    assert.ok((await boxes(page))[0].top < before[0].top - 50);

    await playground.click('Fit');
    const stage = await page.getByRole('group', { name: 'Stage' }).boundingBox();
    assert.ok(
      (await boxes(page)).every((card) => card.right <= stage.x + stage.width && card.bottom <= stage.y + stage.height),
    );
    await playground.click('Collapse t0');
    assert.deepEqual(await playground.parts('t0'), []);
  },
);

pageTest('a thousand parts are tiles, and a range of them merges', async (playground, page) => {
  await playground.run(`CREATE TABLE t (k UInt32) ENGINE = MergeTree ORDER BY k;
    INSERT INTO t SELECT number FROM numbers(1000) SETTINGS max_block_size = 1, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;`);
  assert.equal((await playground.parts('t')).length, 1000);
  await page.getByRole('button', { name: 'all_1000_1000_0: 1 row' }).waitFor();
  assert.equal(new Set(await playground.parts('t')).size, await page.locator('.dots > [data-part]').count());
  await page.locator('[data-part="all_3_3_0"]').click();
  await page.locator('[data-part="all_40_40_0"]').click({ modifiers: ['Shift'] });
  await playground.click('Finish merge');
  assert.deepEqual((await playground.parts('t')).slice(1, 4), ['all_2_2_0', 'all_3_40_1', 'all_41_41_0']);
});

pageTest('a part of a million rows and thirty columns is read a window at a time', async (playground, page) => {
  const columns = [...Array(29).keys()].map((index) => `, toUInt8(${index}) AS c${index}`).join('');
  await playground.run(
    `CREATE TABLE t ENGINE = MergeTree ORDER BY k AS SELECT toUInt32(number) AS k${columns} FROM numbers(1000000);`,
  );
  await playground
    .card('t')
    .getByRole('button', { name: /more rows/ })
    .click();
  await playground.panel.getByRole('spinbutton').fill('999999');
  await page.keyboard.press('Enter');
  await eventually(
    async () => (await playground.rows(playground.panel)).map((row) => row.split(' ')[0]),
    ['999998', '999999'],
  );
  assert.ok((await boxes(page))[0].width < 600);
});
