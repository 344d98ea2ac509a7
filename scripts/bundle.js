// Bundles the TypeScript glue, the stylesheets and wasm-bindgen's bindings into pkg/.
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { root } from './shell.js';

/** @type {import('esbuild').BuildOptions[]} */
const BUNDLES = [
  { entryPoints: ['web/js/mergescope.ts'], splitting: true },
  // Each of the others stands alone, since another bundler copies a worker without what it imports.
  { entryPoints: ['web/js/engine.ts', 'web/js/worker.ts'] },
  { entryPoints: ['web/js/classic.ts', 'web/js/embed.ts'], format: 'iife' },
  { entryPoints: { cli: 'web/js/cli/index.ts' }, platform: 'node' },
];

/**
 * @param {{ minify: boolean }} options
 * @returns {Promise<void>}
 */
export async function bundle({ minify }) {
  const generated = { 'generated:bindings': await bindingsFactory(), 'generated:styles': await styles() };
  rmSync(join(root, 'pkg/chunks'), { recursive: true, force: true });
  for (const options of BUNDLES) {
    await build({
      absWorkingDir: root,
      outdir: 'pkg',
      chunkNames: 'chunks/[name]-[hash]',
      bundle: true,
      format: 'esm',
      target: 'es2022',
      minify,
      banner: { js: '/*! Mergescope, MIT OR Apache-2.0 */' },
      plugins: [generatedModules(generated)],
      ...options,
    });
  }
  // With these, pkg/ is a whole site.
  writeFileSync(join(root, 'pkg/index.html'), readFileSync(join(root, 'index.html'), 'utf8').replaceAll('"pkg/', '"'));
  copyFileSync(join(root, 'web/embed.html'), join(root, 'pkg/embed.html'));
}

/**
 * wasm-bindgen's module can hold one instance. Wrapped in a function, it gives each database a memory of its own.
 * The glue makes that instance itself, to add the imports that splitting needs.
 * @returns {Promise<string>}
 */
async function bindingsFactory() {
  const source = readFileSync(join(root, 'pkg/wasm/mergescope.js'), 'utf8');
  const exposed = 'export { __wbg_get_imports as ownImports, __wbg_finalize_init as adopt };';
  const { code } = await transform(source + exposed, {
    format: 'iife',
    globalName: 'bindings',
    define: { 'import.meta.url': '""' },
  });
  return `export default function createBindings() { ${code}; return bindings; }`;
}

/**
 * Every stylesheet under web/src, those in its root first.
 * @returns {Promise<string>}
 */
async function styles() {
  const folder = join(root, 'web/src');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.css'));
  /** @type {(file: string) => number} */
  const depth = (file) => file.split(/[\\/]/).length;
  files.sort().sort((a, b) => depth(a) - depth(b));
  const source = files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n');
  const { code, warnings } = await transform(source, { loader: 'css', minify: true });
  if (warnings.length > 0)
    throw new Error(warnings.map(({ text, location }) => `${text}: ${location?.lineText}`).join('\n'));
  return `export default ${JSON.stringify(code)};`;
}

/**
 * @param {Record<string, string>} sources
 * @returns {import('esbuild').Plugin}
 */
function generatedModules(sources) {
  return {
    name: 'generated',
    setup(plugin) {
      plugin.onResolve({ filter: /^generated:/ }, ({ path }) => ({ path, namespace: 'generated' }));
      plugin.onLoad({ filter: /./, namespace: 'generated' }, ({ path }) => ({ contents: sources[path] }));
    },
  };
}
