// Opening an aggregate state.
import assert from 'node:assert/strict';
import { pageTest } from './support.js';

pageTest('an avg state shows its sum and count, its final value and its bytes', async (playground) => {
  await playground
    .card('shop_stats')
    .getByRole('button', { name: /sum 300/ })
    .click();
  await playground.panelSays(/sum 300 .*2 .*Final value 150 .*avgMerge\(mean\).*9 bytes 2C 01 00 00 00 00 00 00/);
  await playground.click('Bytes');
  assert.match((await playground.rows(playground.card('shop_stats')))[0], /^north \| 2C 01 00/);
});

pageTest('each kind of state has its own picture', async (playground) => {
  await playground.run(`SELECT uniqExactState(number % 3), argMaxState(toString(number), number % 10),
    quantilesState(0.5, 0.9)(number), uniqState(number), sumMapState([number % 2], [1]) FROM numbers(200000)`);
  const pictures = [
    /0 1 2 3 members/,
    /value '?9'? at the greatest key 9/,
    /0\.9 → .*8,192 kept of 200,000/,
    /an estimate of \d{6}/,
    /100000 100000 2 keys/,
  ];
  for (const [column, picture] of pictures.entries()) {
    await playground.panel.locator(`[data-column="${column}"]`).click();
    await playground.panelSays(picture);
    await playground.click('Close');
  }
});
