// Uses the tools that are installed, and puts the missing ones in a cache folder that outlives the checkout.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fail, find, output, root, run } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';

export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'mergescope');

const CONDA_RUST = '1.96.0';
const toolchain = join(cache, 'toolchain');

/**
 * Makes Rust, its wasm target, wasm-pack, wasm-bindgen and the npm packages available to this process.
 * @returns {void}
 */
export function setUpToolchain() {
  useCachedTools();
  if (!hasWasmTarget()) installRust();
  if (!find('wasm-pack')) run('cargo', 'install', 'wasm-pack', '--locked', '--root', toolchain);
  installWasmBindgen();
  installPackages();
}

/** @returns {void} */
export function setUpCargoFuzz() {
  useCachedTools();
  if (!find('cargo-fuzz')) run('cargo', 'install', 'cargo-fuzz', '--locked', '--root', toolchain);
}

/**
 * The browser for tests and benchmarks: the one that CHROMIUM names, or the first that is installed.
 * @returns {string}
 */
export function findChromium() {
  const macChrome = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return (
    process.env.CHROMIUM ??
    find('chromium', 'chromium-browser', 'google-chrome', 'chrome') ??
    (existsSync(macChrome) ? macChrome : fail('Install Chromium, or set CHROMIUM to the path of Chromium or Chrome.'))
  );
}

/** @returns {void} */
function useCachedTools() {
  process.env.PATH = `${join(toolchain, 'bin')}${delimiter}${process.env.PATH ?? ''}`;
}

/** @returns {boolean} */
function hasWasmTarget() {
  const libraries = output('rustc', '--print', 'target-libdir', '--target', WASM_TARGET);
  return libraries !== undefined && existsSync(libraries);
}

/** @returns {void} */
function installRust() {
  if (find('micromamba')) {
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`, 'wasm-pack', 'binaryen'];
    run('micromamba', 'create', '--yes', '--prefix', toolchain, '--channel', 'conda-forge', ...packages);
  } else if (find('rustup')) {
    run('rustup', 'target', 'add', WASM_TARGET);
  } else {
    fail('Building Mergescope needs Rust. Install rustup or micromamba, then run this command again.');
  }
}

/**
 * The tool must have exactly the version of the library.
 * @returns {void}
 */
function installWasmBindgen() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, 'Cargo.lock'), 'utf8'))?.[1];
  if (version === undefined) fail('Cargo.lock does not list wasm-bindgen.');
  if (output('wasm-bindgen', '--version') === `wasm-bindgen ${version}`) return;
  run('cargo', 'install', 'wasm-bindgen-cli', '--locked', '--force', '--root', toolchain, '--version', version);
}

/** @returns {void} */
function installPackages() {
  // npm has just installed them when it runs `prepare`, and installing again would run `prepare` again.
  if (process.env.npm_lifecycle_event === 'prepare') return;
  /** @type {{ devDependencies: Record<string, string> }} */
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, 'node_modules', name)))) return;
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
