// Runs the named suites, or all of them: `npm test -- native wasm build package browser`.
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run } from './shell.js';
import { WASM_TARGET, findChromium, setUpToolchain } from './toolchain.js';

/** @type {Record<string, () => void>} */
const SUITES = {
  native: () => run('cargo', 'test', '--workspace'),
  wasm: testInWasm,
  build: () => run(process.execPath, 'scripts/build.js'),
  package: () => testWithNode('tests/package'),
  browser: () => testWithNode('tests/browser'),
};

setUpToolchain();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
if (names.indexOf('build') > 0) compileAhead();
for (const name of names) {
  (SUITES[name] ?? fail(`There is no suite ${name}. The suites are: ${Object.keys(SUITES).join(', ')}.`))();
}

/**
 * The optimized build is long and uses one core, so it starts beside the suites before it. Its own suite then waits for
 * Cargo's lock, and reports any error.
 * @returns {void}
 */
function compileAhead() {
  const args = ['build', '--release', '--package', 'mergescope-web', '--target', WASM_TARGET];
  const compiler = spawn('cargo', args, { cwd: root, stdio: 'ignore' });
  process.on('exit', () => compiler.kill());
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
