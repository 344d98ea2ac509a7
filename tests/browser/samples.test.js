// The made-up data that tutorials need.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

pageTest(
  'an unknown uk_price_paid is offered, and a copy sorted by town reads under half of it',
  async (playground) => {
    await playground.run(`CREATE MATERIALIZED VIEW by_town ENGINE = MergeTree PARTITION BY toYYYYMM(date) ORDER BY (town, date)
    POPULATE AS SELECT town, date, price FROM uk_price_paid;
    SELECT count(), toYYYYMM(min(date)), toYYYYMM(max(date)) FROM uk_price_paid;
    SELECT avg(price) FROM by_town WHERE town = 'LONDON';`);
    await playground.click('Add a made-up uk_price_paid');
    await playground.panelSays(/read [\d,]+ rows/);
    const read = Number(/read ([\d,]+) rows/.exec(await playground.panel.innerText())[1].replaceAll(',', ''));
    assert.ok(read > 0 && read < 250_000, `read ${read} rows`);
    await playground.click('Back');
    await eventually(() => playground.rows(playground.panel), ['500000 | 202309 | 202401']);
  },
);

pageTest('events_lab comes from the menu, with one event delivered twice', async (playground, page) => {
  await playground.paste('SELECT (SELECT count() FROM events_lab.deliveries), count() FROM events_lab.logical_events;');
  await page.getByText('Sample data').click();
  await page
    .locator('.menu')
    .getByRole('button', { name: /events_lab/ })
    .click();
  await playground.click('Run all');
  await eventually(() => playground.rows(playground.panel), ['5 | 4']);
});
