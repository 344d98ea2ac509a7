// Times scripts at one size and at ten times that, through the page, the API and `check`; then a tutorial at its real size.
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from '../../scripts/server.js';

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const SOURCE = 'CREATE TABLE t (k UInt32, name String, v UInt64) ORDER BY k;';
const view = (index) => `CREATE MATERIALIZED VIEW v${index} ENGINE = SummingMergeTree ORDER BY name
  AS SELECT name, sum(v) AS v FROM t GROUP BY name;`;
const insert = (rows) => `INSERT INTO t SELECT intHash32(number), toString(number % 977), number FROM numbers(${rows})`;
const ROW_BY_ROW = 'SETTINGS max_block_size = 1, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0';
const JOBS = {
  rows: [500_000, (count) => `${SOURCE} ${view(0)} ${insert(count)};`],
  parts: [250, (count) => `${SOURCE} ${view(0)} ${insert(count)} ${ROW_BY_ROW};`],
  statements: [200, (count) => SOURCE + view(0) + repeat(count, (row) => `INSERT INTO t VALUES (${row}, 'a', 1);`)],
  views: [10, (count) => `${SOURCE} ${repeat(count, view)} ${insert(1000)};`],
};

const byYear = (table) => `SELECT toYear(date) AS year, round(avg(price)), count() FROM ${table}
  WHERE town = 'TOWN 7' GROUP BY year ORDER BY year;`;
const TUTORIAL = {
  'Generate 30M rows': `
    CREATE TABLE sales (price UInt32, date Date, postcode LowCardinality(String), type Enum8('house', 'flat'),
      is_new UInt8, addr1 String, addr2 String, street LowCardinality(String), town LowCardinality(String),
      district LowCardinality(String)) ORDER BY (postcode, addr1, addr2);
    INSERT INTO sales SELECT 40000 + intHash32(number) % 900000, toDate('2016-01-01') + number * 37 % 2922,
      concat('N', toString(number % 9973)), 1 + number % 2, number % 11 = 0, toString(1 + number % 120),
      if(number % 5 = 3, concat('FLAT ', toString(number % 13)), ''), concat('STREET ', toString(number % 2111)),
      concat('TOWN ', toString(number % 1171)), concat('DISTRICT ', toString(number % 467)) FROM numbers(30000000);`,
  'Backfill by town': `
    CREATE TABLE by_town (town LowCardinality(String), date Date, price UInt32, type Enum8('house', 'flat'))
      PARTITION BY toYYYYMM(date) ORDER BY (town, date);
    CREATE MATERIALIZED VIEW by_town_mv TO by_town AS SELECT town, date, price, type FROM sales;
    INSERT INTO by_town SELECT town, date, price, type FROM sales;`,
  'Query the source': byYear('sales'),
  'Query the copy': byYear('by_town'),
};

/** Each runs in the page. */
const WAYS = {
  async page(sql) {
    const { failure } = await document.querySelector('merge-scope').load(sql);
    if (failure) throw new Error(failure.message);
    await new Promise(requestAnimationFrame);
  },
  api: async (sql) => void (await (await (await import('/pkg/engine.js')).openDatabase()).run(sql)),
  check: async (sql) => void (await (await import('/pkg/engine.js')).check(sql)),
};

const server = await serve();
const browser = await launchChromium();
try {
  console.log(`${'Job'.padEnd(28)}ms at 1x and 10x; the page's engine in MiB`);
  for (const [name, [count, script]] of Object.entries(JOBS)) {
    for (const [way, run] of Object.entries(WAYS)) {
      const figures = [];
      for (const size of [count, 10 * count]) {
        const page = await open();
        await page.evaluate(run, script(1));
        figures.push([await time(() => page.evaluate(run, script(size))), await engineMebibytes(page)]);
        await page.close();
      }
      const memory = way === 'page' ? `; ${figures.map(([, mebibytes]) => mebibytes).join(', ')}` : '';
      console.log(`${count} ${name}, ${way}`.padEnd(28) + figures.map(([ms]) => ms).join(', ') + memory);
    }
  }
  const page = await open();
  await page.evaluate(WAYS.page, '');
  for (const [name, sql] of Object.entries(TUTORIAL)) {
    const milliseconds = await time(async () => {
      const { failure } = await page.evaluate((sql) => document.querySelector('merge-scope').run(sql), sql);
      if (failure) throw new Error(failure.message);
    });
    console.log(`${name.padEnd(28)}${milliseconds}; ${await engineMebibytes(page)}`);
  }
} finally {
  await browser.close();
  server.close();
}

/** The worker is made to keep hold of its memory, so that its size can be read. */
async function open() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const spy = `{ const { instantiate } = WebAssembly; WebAssembly.instantiate = async (...args) =>
    (self.instance = await instantiate(...args)); }`;
  await page.route('**/worker.js', async (route) =>
    route.fulfill({ contentType: 'text/javascript', body: spy + (await (await route.fetch()).text()) }),
  );
  await page.goto(server.url);
  await page.locator('[data-verdict]').first().waitFor();
  return page;
}

function engineMebibytes(page) {
  return page.workers()[0].evaluate(() => Math.round(self.instance.exports.memory.buffer.byteLength / 2 ** 20));
}

async function time(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}
