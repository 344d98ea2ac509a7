// Markup in names, values, errors and lessons stays text in every panel and dialog.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

/** It would leave an attribute or a text node, and make an element that the page never uses. */
const MARKUP = '"><blink>x</blink>';
const [TABLE, VIEW, KEY, VALUE] = ['t', 'v', 'k', 'n'].map((name) => `\`${name}${MARKUP}\``);

const SCRIPT = `CREATE TABLE ${TABLE} (${KEY} String, ${VALUE} UInt8) ENGINE = MergeTree PARTITION BY ${KEY} ORDER BY ${KEY};
CREATE MATERIALIZED VIEW ${VIEW} ENGINE = SummingMergeTree ORDER BY ${KEY}
  AS SELECT ${KEY}, avg(${VALUE}) AS \`a${MARKUP}\`, maxState(${KEY}) AS \`s${MARKUP}\` FROM ${TABLE} GROUP BY ${KEY};
INSERT INTO ${TABLE} VALUES ('${MARKUP}', 1), ('${MARKUP}2', 2);
INSERT INTO ${TABLE} VALUES ('${MARKUP}', 3);
SELECT ${KEY}, sum(${VALUE}) FROM ${TABLE} WHERE ${KEY} >= '${MARKUP}' GROUP BY ${KEY};`;

const LESSON = `# ${MARKUP}\n**${MARKUP}** \`${MARKUP}\`\n## Predict\n${MARKUP}\n- [x] ${MARKUP}\n## Answer\n${MARKUP}
## Goal\n\`\`\`sql\nSELECT 1 AS \`${MARKUP}\`\n\`\`\`\n## Hint\n${MARKUP}\n## Takeaway\n${MARKUP}`;

/** Waits until `region` has all these words and the markup as text, and then looks for what the markup would make. */
async function assertText(region, words) {
  await eventually(() => region.textContent(), words);
  await eventually(() => region.textContent(), new RegExp(MARKUP));
  assert.equal(await region.page().locator('blink').count(), 0, String(words));
}

pageTest('names and values stay text on cards, in steppers, traces, charts, forms and verdicts', async (playground, page) => {
  const { panel } = playground;
  const [table, view] = [0, 1].map((index) => page.locator('.card').nth(index));
  const click = (name, within = page) => within.getByRole('button', { name }).first().click();
  await playground.run(SCRIPT);
  await assertText(table, /PARTITION BY/);
  await assertText(view, /maxState/);
  await assertText(page.getByRole('list', { name: 'Advice' }), /Line/);
  await assertText(panel, /Result: 2 rows/);
  for (const [name, within, words] of [
    [/^Chart$/, panel, /Result/],
    [/Skip partitions/, panel, /of 3 parts/],
    [/Skip granules/, panel, /Marks of/],
    [/^Insert 2/, page, /got 1 row/],
    [/Group, in/, panel, /Rows out/],
    [/^Trace row 1/, table, /Tracing/],
    [/^History$/, table, /amplification/i],
    [/^Merge next$/, view, /merge/i],
    [/^New view$/, page, /CREATE MATERIALIZED VIEW/],
    [/^Insert rows$/, table, /Generate/i],
  ]) {
    await click(name, within);
    await assertText(panel, words);
  }
  await view.locator('button.state').first().click();
  await assertText(panel, /Final value/);
  await view.locator('.verdict-line:not([aria-busy]) [data-verdict]').first().click();
  await assertText(panel, /differ|part/i);

  await playground.click('Run all');
  await playground.click('Watch');
  await assertText(page.getByRole('region', { name: 'Watched queries' }), /SELECT/);
});

pageTest('errors, files and lessons stay text', async (playground, page) => {
  const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  await playground.run(`SELECT throwIf(1, '${MARKUP}')`);
  await assertText(playground.panel, /Code 395/);

  await playground.click('Import file');
  const dialog = page.getByRole('dialog');
  await dialog.locator('input[type=file]').setInputFiles(file('"><blink>.tsv', `a${MARKUP}\tb\nc${MARKUP}\t1\n`));
  await assertText(dialog, /Import 1 row/);
  await page.keyboard.press('Escape');

  await page.locator('input[type=file][accept*=".md"]').setInputFiles(file('lesson.md', LESSON));
  const lesson = page.getByRole('region', { name: 'Lesson', exact: true });
  await playground.click(MARKUP, lesson);
  await assertText(lesson, /Right|Goal/);
  await assertText(page.getByRole('group', { name: 'Workspace' }), /blink/);
});
