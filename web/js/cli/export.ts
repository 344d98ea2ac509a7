import { parseArgs } from 'node:util';
import { exportForClickHouse } from '../engine.js';
import { readScript } from './input.js';

export const usage = 'export [FILE]';
export const summary = 'Prints a script that makes the same parts and rows on a real ClickHouse server.';

export async function run(args: string[]): Promise<number> {
  const script = await readScript(parseArgs({ args, allowPositionals: true }).positionals);
  process.stdout.write(await exportForClickHouse(script.text));
  return 0;
}
