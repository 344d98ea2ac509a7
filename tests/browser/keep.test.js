// Saved workspaces: nothing is lost, and nothing is overwritten.
import assert from 'node:assert/strict';
import { createLink } from 'mergescope/engine';
import { Playground, eventually, pageTest, server } from './support.js';

const workspace = (page) => page.getByRole('group', { name: 'Workspace' });
const title = (page) => workspace(page).locator('summary').textContent();
const saved = (page) => workspace(page).getByText('Saved', { exact: true }).waitFor();

async function choose(page, name) {
  await workspace(page).locator('summary').click();
  await workspace(page).locator('.choice', { hasText: name }).first().click();
}

async function anotherTab(page, url = server.url) {
  const tab = new Playground(await page.context().newPage());
  await tab.page.goto(url);
  await tab.settled();
  return tab;
}

const shows = (playground, script) => eventually(() => playground.script(), script);

/** The scripts in the store, read as another program would. */
const storedScripts = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('mergescope'));
    const records = await result(database.transaction('contents').objectStore('contents').getAll());
    database.close();
    return records.map((record) => JSON.parse(record).script).sort();
  });

pageTest('a reload straight after a keystroke keeps it, and the step', async (playground, page) => {
  page.on('dialog', (dialog) => dialog.accept());
  await playground.run('SELECT 1; SELECT 2; SELECT 3');
  await playground.click('Back');
  await playground.editor.press('ControlOrMeta+End');
  await page.keyboard.type('4');
  await page.reload();
  await shows(playground, 'SELECT 1; SELECT 2; SELECT 34');
  assert.equal((await page.evaluate(() => document.querySelector('merge-scope').ready)).step, 2);
  assert.equal((await storedScripts(page)).length, 1);
});

pageTest('two tabs that change one workspace both keep their work', async (playground, page) => {
  await playground.run('SELECT 0');
  await saved(page);
  const second = await anotherTab(page);
  await shows(second, 'SELECT 0');
  await second.run("SELECT 'second'");
  await playground.run("SELECT 'first'");
  await page.getByRole('alert').getByText('Another tab changed').waitFor();
  await eventually(() => storedScripts(page), ["SELECT 'first'", "SELECT 'second'"]);
  await Promise.all([page.reload(), second.page.reload()]);
  await shows(playground, "SELECT 'first'");
  await shows(second, "SELECT 'second'");
  assert.deepEqual([await title(page), await title(second.page)], ['Example (copy)', 'Example']);
});

pageTest('a link opens beside the work, and is saved once it is changed', async (playground, page) => {
  await playground.run("SELECT 'mine'");
  await page.goto(await createLink(server.url, "SELECT 'theirs'", { name: '<b>Theirs</b>' }));
  await shows(playground, "SELECT 'theirs'");
  assert.deepEqual([await title(page), await storedScripts(page)], ['<b>Theirs</b>', ["SELECT 'mine'"]]);
  await playground.editor.press('ControlOrMeta+z');
  await playground.run("SELECT 'changed'");
  await eventually(() => page.url(), server.url);
  await page.reload();
  await shows(playground, "SELECT 'changed'");
  await choose(page, 'Example');
  await shows(playground, "SELECT 'mine'");
});

pageTest('a damaged link is explained, and the work is still there', async (playground, page) => {
  await playground.run("SELECT 'mine'");
  await saved(page);
  const tab = await anotherTab(page, (await createLink(server.url, 'SELECT 1')).slice(0, -9));
  assert.match(await tab.page.getByRole('alert').textContent(), /link cannot be opened. It is incomplete/);
  await shows(tab, "SELECT 'mine'");
});

pageTest('workspaces can be made, renamed and deleted', async (playground, page) => {
  await playground.run('SELECT 1');
  await choose(page, 'New workspace');
  await eventually(() => title(page), 'Untitled');
  await playground.run('SELECT 2');
  await choose(page, 'Rename');
  await page.getByRole('textbox', { name: 'Name' }).fill('Rollup');
  await page.keyboard.press('Enter');
  await eventually(() => title(page), 'Rollup');
  await choose(page, 'Example');
  await shows(playground, 'SELECT 1');
  page.once('dialog', (dialog) => dialog.accept());
  await workspace(page).locator('summary').click();
  await page.getByRole('button', { name: 'Delete Rollup' }).click();
  await eventually(() => storedScripts(page), ['SELECT 1']);
});

pageTest('what a full store refuses is kept in the tab, and saved when there is room', async (playground, page) => {
  await playground.run("SELECT 'old'");
  await saved(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.makeRoom = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await playground.run("SELECT 'new'");
  await page.getByRole('alert').getByText("not being saved. The browser's storage is full").waitFor();
  assert.deepEqual(await storedScripts(page), ["SELECT 'old'"]);
  await choose(page, 'New workspace');
  await eventually(() => title(page), 'Untitled');
  await choose(page, 'only in this tab');
  await shows(playground, "SELECT 'new'");
  await page.evaluate(() => globalThis.makeRoom());
  await playground.run("SELECT 'newer'");
  await saved(page);
  await eventually(async () => (await storedScripts(page)).filter(Boolean), ["SELECT 'newer'"]);
});

const blockStore = (page) =>
  page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
  });

pageTest(
  'with no store the page works, says so, and asks before it is left',
  { prepare: blockStore },
  async (playground, page) => {
    await playground.run('SELECT 1');
    await workspace(page).getByText('Not saved').waitFor();
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    assert.equal((await asked).type(), 'beforeunload');
    await (await asked).accept();
  },
);

// Saved work outlives releases: add to this test, and never change it.
pageTest('work that was stored in format 1 opens', async (playground, page) => {
  await page.evaluate(async () => {
    const request = indexedDB.open('mergescope');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(['entries', 'contents', 'places'], 'readwrite');
    const files = [{ name: 'a.csv', key: 'f' }];
    transaction.objectStore('entries').put({ key: 'k', id: 'w', format: 1, name: 'Old', updated: 1, files }, 'k');
    transaction
      .objectStore('contents')
      .put('{"name":"Old","setup":"","script":"SELECT 1; SELECT 2","step":2,"frame":0}', 'k');
    transaction.objectStore('contents').put(Uint8Array.of(49), 'f');
    transaction.objectStore('places').put(Uint32Array.of(1, 0), 'w');
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  });
  const tab = await anotherTab(page);
  assert.deepEqual(await tab.page.evaluate(() => document.querySelector('merge-scope').ready), {
    step: 1,
    steps: 2,
    failure: null,
  });
  await tab.run('SELECT 3');
  await tab.page.getByRole('button', { name: 'Share' }).click();
  await tab.page.getByText('the reader needs a.csv').waitFor();
});
