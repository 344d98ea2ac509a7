// Times the page with a million rows and 1,000 parts on stage: from an action to the first frame that shows it, the
// frames of an animation, and the work that ends later.
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from '../../scripts/server.js';

const ROUNDS = 40;
const SCRIPT = `
  CREATE TABLE big (k UInt32, name String, v UInt64) ENGINE = MergeTree ORDER BY k;
  CREATE TABLE many (k UInt32, v UInt64) ENGINE = SummingMergeTree ORDER BY k;
  CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY name
    AS SELECT name, sum(v) AS v FROM big GROUP BY name;
  INSERT INTO big SELECT number, toString(number % 977), number FROM numbers(1000000);
  INSERT INTO many SELECT number % 50, 1 FROM numbers(998)
    SETTINGS max_block_size = 1, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;
  INSERT INTO many VALUES (1, 1);
  INSERT INTO many VALUES (2, 1);
  INSERT INTO big VALUES (1, 'a', 1);`;

const server = await serve();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.url);
  await page.getByRole('textbox', { name: 'Script' }).fill(SCRIPT);
  await page.getByRole('button', { name: 'Run all' }).click();
  await page.locator('[data-part="all_1000_1000_1"]').waitFor();
  console.log(`${'Action'.padEnd(12)}median, 95th percentile of ${ROUNDS}, in ms`);
  for (const action of ['step', 'scrub', 'appear', 'select', 'merge']) {
    const times = (await page.evaluate(timeAction, [action, ROUNDS])).sort((a, b) => a - b);
    console.log(
      action.padEnd(12) + [0.5, 0.95].map((level) => times[Math.ceil(level * ROUNDS) - 1].toFixed(0)).join(', '),
    );
  }
  const gaps = (await page.evaluate(timeFrames)).sort((a, b) => a - b);
  console.log(`Frames while animating: ${(1000 / gaps[gaps.length >> 1]).toFixed(0)} a second, 95% within ${gaps[Math.floor(gaps.length * 0.95)].toFixed(0)} ms`);
  const verdict = page.locator('.verdict-line:not([aria-busy]) [data-verdict]');
  await timeUntil('Verdict on the view', page.getByRole('button', { name: 'Back', exact: true }), verdict);
  await timeUntil('Trace of a row', page.locator('[data-table=big] [data-row] .row-action').first(), page.locator('.story'));
} finally {
  await browser.close();
  server.close();
}

async function timeUntil(name, control, result) {
  const start = performance.now();
  await control.dispatchEvent('click');
  await result.waitFor();
  console.log(`${name}: ${(performance.now() - start).toFixed(0)} ms`);
}

/** Runs in the page: the gaps between frames while an insert travels to the view's new part. */
async function timeFrames() {
  const [figure, gaps] = [document.querySelector('merge-scope'), []];
  const frame = () => new Promise(requestAnimationFrame);
  const { step } = figure.status;
  for (let round = 0; round < 5; round++) {
    await figure.goTo(step - 1);
    await figure.goTo(step);
    await frame();
    const times = [await frame()];
    while (times.at(-1) < times[0] + 900) times.push(await frame());
    gaps.push(...times.slice(1).map((time, index) => time - times[index]));
  }
  return gaps;
}

/** Runs in the page. */
async function timeAction([action, rounds]) {
  const root = document.querySelector('merge-scope').shadowRoot;
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const ahead = { priority: 'user-blocking' };
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, ahead)));
  const press = (label) =>
    [...root.querySelectorAll('.timeline button')].find((it) => it.textContent === label).click();
  const slideTo = (value) =>
    Object.assign(root.querySelector('.timeline [type=range]'), { value }).dispatchEvent(
      new InputEvent('input', { bubbles: true }),
    );
  // Not by polling: a frame could pass between the drawing and the next poll, and the one after it would be timed.
  const settled = async () => {
    const shell = root.querySelector('.shell');
    await null;
    while (!shell.hasAttribute('data-settled')) {
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(shell, { attributes: true });
      });
    }
  };
  const act = {
    step: (round) => press(round % 2 ? 'Forward' : 'Back'),
    scrub: (round) => slideTo(5 + (round % 4)),
    appear: () => slideTo(8),
    select: (round) => root.querySelectorAll('[data-table=many] [data-part]')[round].click(),
    merge: () => root.querySelector('[data-table=many] .merge-next').click(),
  }[action];

  const times = [];
  // Merge next takes many parts at a time, so each merge is undone before the next.
  for (let round = 0; round < rounds; round++) {
    // Before this step, none of the thousand parts exists.
    if (action === 'appear') slideTo(4);
    // Some actions land on an animation, some on a check, and some on a page at rest.
    await pause(120 + ((round * 53) % 640));
    const start = performance.now();
    act(round);
    await settled();
    await painted();
    times.push(performance.now() - start);
    if (action === 'merge') press('Back');
    await settled();
  }
  return times;
}
