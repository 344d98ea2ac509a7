// Importing files by picking, dropping and pasting.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const SALES = '\uFEFFSales report\r\n\r\nDay;Shop;Price\r\n01/02/2024;Oslo;1,5\r\n02/02/2024;<b>Rome</b>;300\r\n';
const dialog = (page) => page.getByRole('dialog');
const field = (page, name) => dialog(page).getByLabel(name, { exact: true });
const says = (page, pattern) => eventually(() => dialog(page).innerText(), pattern);

function drop(target, name, text) {
  return target.evaluate(
    (element, [name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true, composed: true }));
    },
    [name, text],
  );
}

pageTest('a picked file is asked about, corrected, split into parts and kept', async (playground, page) => {
  await playground.click('Clear');
  await playground.click('Import file');
  await dialog(page)
    .locator('input[type=file]')
    .setInputFiles({ name: 'Sales.csv', mimeType: 'text/csv', buffer: Buffer.from(SALES) });
  await says(page, /Line 4 of Sales.csv has “01\/02\/2024”/);
  await playground.click('Dates: day first');
  await field(page, 'Type of Price').fill('UInt8');
  await says(page, /'1,5' as UInt8.*line 4 of Sales.csv, column 3/);
  await field(page, 'Type of Price').fill('Decimal(9, 2)');
  await field(page, 'Rows per insert').selectOption('1 row (2 inserts)');
  await says(page, /min_insert_block_size_rows = 1/);
  await playground.click('Import 2 rows');

  const rows = ['2024-02-01 | Oslo | 1.5', '2024-02-02 | <b>Rome</b> | 300'];
  await eventually(() => playground.rows(playground.card('sales')), rows);
  assert.deepEqual(await playground.parts('sales'), ['all_1_1_0', 'all_2_2_0']);
  await playground.click('Share');
  await says(page, /Imported files are not included/);

  await page.reload();
  await eventually(() => playground.rows(playground.card('sales')), rows);
});

pageTest('pasted cells go into an existing table, and a closed preview changes nothing', async (playground, page) => {
  const script = 'CREATE TABLE t (shop String, n UInt8 DEFAULT 7) ORDER BY shop;';
  await playground.run(script);
  await drop(playground.editor, 'other.csv', 'a,b\n1,2\n');
  await says(page, /Import 1 row/);
  await playground.click('Close', dialog(page));
  assert.equal((await playground.script()).trim(), script);

  await playground.click('Import file');
  await playground.pasteInto(dialog(page), 'Count\tSHOP\n1\tOslo\n\tRome\n');
  await field(page, 'Into').selectOption('t');
  await field(page, 'Column for Count').selectOption('n');
  await says(page, /INSERT INTO t \(n, shop\)/);
  await playground.click('Import 2 rows');
  await eventually(() => playground.rows(playground.card('t')), ['Oslo | 1', 'Rome | 7']);
});

pageTest(
  'a script gets the file that it lacks, and so does a new engine',
  {
    prepare: (page) =>
      page.addInitScript(() => {
        window.Worker = class extends Worker {
          constructor(...args) {
            super(...args);
            window.latestWorker = this;
          }
        };
      }),
  },
  async (playground, page) => {
    await playground.run("SELECT sum(n) + 1000 FROM file('n.csv');");
    await playground.panelSays(/not been given a file named n\.csv/);
    // Larger than one message to the worker.
    await drop(playground.editor, 'n.csv', `n,s\n${`2,${'x'.repeat(5000)}\n`.repeat(300)}`);
    await playground.panelSays(/1600/);

    await page.evaluate(() => window.latestWorker.dispatchEvent(new ErrorEvent('error', { message: 'stopped' })));
    await eventually(() => page.workers().length, 1);
    await playground.run("SELECT count() + 1000 FROM file('n.csv');");
    await playground.panelSays(/1300/);
  },
);
