// Lessons: from the gallery, by address and from an author's own file.
import assert from 'node:assert/strict';
import { assertAccessible, eventually, pageTest, server } from './support.js';

const lessonOn = (page) => page.getByRole('region', { name: 'Lesson', exact: true });
const says = (page, pattern) => eventually(() => lessonOn(page).innerText(), pattern);

pageTest('a learner predicts, is corrected, reaches the goal by hand and goes on', async (playground, page) => {
  await playground.click('Lessons');
  await assertAccessible(page, 'gallery');
  await page.getByRole('button', { name: /Parts and partitions/ }).click();
  await eventually(() => playground.parts('loans'), ['202603_1_1_0']);
  await assertAccessible(page, 'prediction');

  await playground.click('2: one for each month');
  await says(page, /Not so\. The answer is 3/);
  await eventually(async () => (await playground.parts('loans')).length, 3);

  await playground.click('Your turn');
  await says(page, /○\s*March is one part/);
  await playground.click('Merge next', playground.card('loans'));
  await says(page, /Goal reached/);
  await assertAccessible(page, 'goal');

  await playground.click('Back');
  await says(page, /○\s*March is one part/);
  await playground.click('Forward');
  await playground.click('Next: Granules and a second sort order');
  await says(page, /How many rows does asking for it read/);
});

pageTest('a lesson opens by its address, and is still there after a reload', async (playground, page) => {
  await page.goto(`${server.url}#lesson=average`);
  await playground.click('16: halfway between 4 and 28');
  await says(page, /Right/);
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.reload();
  await lessonOn(page).getByText('Solution', { exact: true }).click();
  await playground.click('Run the solution');
  await says(page, /Goal reached/);

  await page.goto(`${server.url}#lesson=nope`);
  assert.match(await page.getByRole('alert').innerText(), /no lesson named “nope”/);
});

pageTest("an author's file opens as a lesson, and its markup stays text", async (playground, page) => {
  const open = (text) =>
    page
      .locator('input[type=file][accept*=".md"]')
      .setInputFiles({ name: 'mine.md', mimeType: 'text/markdown', buffer: Buffer.from(text) });
  await open('# Mine\n<img src=x>\n## Predict\n- [x] <b>yes</b>\n## Goal\n```sql\nSELECT 1 AS "one"\n```');
  await says(page, /<img src=x>[^]*<b>yes<\/b>/);
  assert.equal(await lessonOn(page).locator('img, b').count(), 0);

  await open('# Mine\n## Predict\n- [x] yes');
  assert.match(await page.getByRole('alert').innerText(), /no "## Goal" section/);
});
