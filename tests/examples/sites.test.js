// Builds each example with its real tool from the packed package, serves it under /docs/, and clicks through it.
// mdbook and mkdocs (with mkdocs-material) must be on PATH. `ONLY=vite,html` picks some.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from '../../scripts/server.js';
import { root } from '../../scripts/shell.js';
import { cache } from '../../scripts/toolchain.js';

const SITES = {
  html: { build: 'npx mergescope copy mergescope', output: '.' },
  vite: { build: 'npx vite build', output: 'dist' },
  mdbook: {
    build: 'npx mergescope copy src/mergescope && mdbook build',
    output: 'book',
    darken: (page) =>
      page
        .locator('[id$=theme-toggle]')
        .click()
        .then(() => page.getByRole('menuitem', { name: 'Navy' }).click()),
  },
  mkdocs: {
    build: 'npx mergescope copy docs/mergescope && mkdocs build --quiet',
    output: 'site',
    darken: (page) => page.getByTitle('Switch to dark mode').click(),
    staysLoaded: true,
  },
  docusaurus: {
    build: 'npx docusaurus build',
    output: 'build',
    darken: (page) => page.getByRole('button', { name: /dark and light mode/ }).click(),
    staysLoaded: true,
  },
};

const workshop = join(cache, 'examples');
mkdirSync(workshop, { recursive: true });
const packed = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', workshop], {
  cwd: root,
});
const tarball = join(workshop, String(packed).trim());
const browser = await launchChromium();
after(() => browser.close());

for (const [name, site] of Object.entries(SITES)) {
  test(name, { skip: process.env.ONLY?.split(',').includes(name) === false }, async (context) => {
    const folder = join(workshop, name);
    const server = await serve({ routes: { '/docs': join(folder, site.output) } });
    context.after(server.close);
    cpSync(join(root, 'examples', name), folder, { recursive: true });
    if (!existsSync(join(folder, 'package.json'))) writeFileSync(join(folder, 'package.json'), '{}');
    execFileSync('npm', ['install', '--no-audit', '--no-fund', '--no-save', '--no-package-lock', tarball], {
      cwd: folder,
    });
    execSync(site.build, { cwd: folder, env: { ...process.env, SITE_URL: `${server.url}docs/` } });
    await clickThrough(`${server.url}docs/`, name, site);

    if (name !== 'vite') return;
    const vite = await import(pathToFileURL(join(folder, 'node_modules/vite/dist/node/index.js')));
    const development = await (
      await vite.createServer({ root: folder, server: { host: '127.0.0.1', port: 0 } })
    ).listen();
    context.after(() => development.close());
    await clickThrough(development.resolvedUrls.local[0], name, site);
  });
}

async function clickThrough(url, name, { darken, staysLoaded }) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 1100 }, reducedMotion: 'reduce' });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on(
    'console',
    (message) =>
      message.type() === 'error' && !message.location().url.endsWith('favicon.ico') && errors.push(message.text()),
  );
  const engines = () => page.workers().filter((worker) => !worker.url().includes('search')).length;
  const merge = async (table, row) => {
    await page.locator('.shell[data-settled]').waitFor();
    await page.locator(`[data-table=${table}]`).getByRole('button', { name: 'Merge next' }).click();
    await page.locator('[data-part=all_1_2_2]', { hasText: row }).waitFor();
  };

  await page.goto(url);
  await merge('hits', '15');
  assert.equal(engines(), 1);
  assert.match(
    await page.locator('merge-scope').evaluate((it) => it.script),
    /^CREATE TABLE hits .*\nENGINE.*\n\nINSERT/,
  );
  if (name === 'vite') await page.getByText(/has 2\s+rows.* is 42/).waitFor();

  const [playground] = await Promise.all([
    context.waitForEvent('page'),
    page.getByRole('link', { name: 'Open in playground' }).click(),
  ]);
  await playground.locator('merge-scope[full-page] [data-part=all_1_2_2]').waitFor();
  await playground.close();

  // Keys that these sites bind to turning pages and searching.
  await page.getByRole('textbox', { name: 'Script' }).press('ControlOrMeta+End');
  await page.keyboard.type('\n-- n p s . , /');
  await page.getByRole('button', { name: 'Back' }).press('ArrowRight');
  assert.deepEqual(
    [page.url(), await page.locator('merge-scope').evaluate((it) => it.script.slice(-14))],
    [url, '-- n p s . , /'],
  );

  if (darken) {
    await darken(page);
    await page.waitForFunction(
      () => getComputedStyle(document.querySelector('merge-scope').shadowRoot.firstChild).colorScheme === 'dark',
    );
  }
  await page.screenshot({ path: join(workshop, `${name}.png`) });
  if (darken) {
    await page.evaluate(() => (globalThis.isFirstLoad = true));
    await page.getByRole('link', { name: 'Replacing' }).first().click();
    await page.locator('[data-table=users]').waitFor();
    await merge('users', 'Lima');
    assert.deepEqual([await page.evaluate(() => globalThis.isFirstLoad), engines()], [staysLoaded, 1]);
  }
  assert.deepEqual(errors, []);
  await context.close();
}
