// Runs the named suites, or all of them: `npm test -- native wasm build package browser`.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run } from './shell.js';
import { findChromium, setUpToolchain } from './toolchain.js';

/** @type {Record<string, () => void>} */
const SUITES = {
  native: () => run('cargo', 'test', '--workspace'),
  wasm: testInWasm,
  build: () => run(process.execPath, 'scripts/build.js'),
  package: () => testWithNode('tests/package'),
  browser: () => testWithNode('tests/browser'),
};

setUpToolchain();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
  (SUITES[name] ?? fail(`There is no suite ${name}. The suites are: ${Object.keys(SUITES).join(', ')}.`))();
}

/** @returns {void} */
function testInWasm() {
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--window-size=1440,900',
  ];
  const capabilities = join(root, 'target/webdriver.json');
  mkdirSync(join(root, 'target'), { recursive: true });
  writeFileSync(capabilities, JSON.stringify({ 'goog:chromeOptions': { binary: findChromium(), args } }));
  process.env.WASM_BINDGEN_TEST_WEBDRIVER_JSON = capabilities;
  process.env.WASM_BINDGEN_TEST_TIMEOUT ??= '600';
  run('wasm-pack', 'test', '--headless', '--chrome', 'web', '--test', 'browser');
}

/**
 * @param {string} folder
 * @returns {void}
 */
function testWithNode(folder) {
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith('.test.js'));
  run(process.execPath, '--test', '--test-reporter=spec', ...files.map((file) => join(folder, file)));
}
