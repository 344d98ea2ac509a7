// Fills pkg/. With --dev the Rust is not optimized; with --no-rust only the scripts and styles are rebuilt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { find, root, run, runPackage } from './shell.js';
import { leaveWhole, optimizeAndSplit } from './split.js';
import { setUpToolchain } from './toolchain.js';

const { values: options } = parseArgs({ options: { dev: { type: 'boolean' }, 'no-rust': { type: 'boolean' } } });

setUpToolchain();
if (!options['no-rust']) {
  const output = ['--target', 'web', '--out-dir', '../pkg/wasm', '--out-name', 'mergescope', '--no-pack'];
  const splits = !options.dev && find('wasm-split') !== undefined;
  const profile = options.dev ? ['--dev'] : ['--release', ...(splits ? ['--no-opt'] : [])];
  run('wasm-pack', '--quiet', 'build', 'web', ...profile, ...output);
  if (splits) optimizeAndSplit();
  else leaveWhole();
  if (!splits && !options.dev) console.log('Install Binaryen, and a first figure will need a third less to download.');
  // npm obeys this file, and would leave the module out of the package.
  rmSync(join(root, 'pkg/wasm/.gitignore'), { force: true });
}
// Imported late, because esbuild may only just have been installed.
const { bundle } = await import('./bundle.js');
await bundle({ minify: !options.dev });
if (!options.dev) runPackage('typescript/bin/tsc', '--project', 'web/js', '--noEmit', 'false');
