import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Failure } from './command.js';

export const usage = 'copy FOLDER';
export const summary = 'Copies the playground and the element to a folder, as static files for any host.';

const FILES = `index.html embed.html embed.js classic.js mergescope.js engine.js worker.js chunks
  wasm/mergescope_bg.wasm wasm/mergescope_rest.wasm`;

export async function run(args: string[]): Promise<number> {
  const [folder, ...others] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!folder || others.length > 0) throw new Failure(`Usage: mergescope ${usage}`);
  const paths = FILES.split(/\s+/);
  const readText = (path: string): Promise<string> => readFile(join(folder, path), 'utf8').catch(() => '');
  // An earlier copy may be updated, but nobody else's page may be replaced.
  if (!(await readText('worker.js')).startsWith('/*! Mergescope')) {
    for (const path of paths) {
      if (await readText(path)) throw new Failure(`${join(folder, path)} is in the way. Choose a folder of its own.`);
    }
  }
  for (const path of paths) await cp(new URL(path, import.meta.url), join(folder, path), { recursive: true });
  console.log(`Copied Mergescope to ${folder}`);
  return 0;
}
