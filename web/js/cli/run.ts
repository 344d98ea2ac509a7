import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { isQueryError } from '../database.js';
import { openDatabase } from '../engine.js';
import { Failure } from './command.js';
import { readFiles, readScript } from './input.js';

export const usage = 'run [FILE] [--format FORMAT]';
export const summary = 'Runs a script, from standard input if there is no file. FORMAT is TSV, CSV, JSON, Vertical…';

export async function run(args: string[]): Promise<number> {
  const options = { format: { type: 'string', short: 'f' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const format = values.format ?? (process.stdout.isTTY ? 'PrettyCompact' : 'TSV');
  const [script, database] = await Promise.all([readScript(positionals), openDatabase()]);
  // A wrong format would otherwise show only at the first result, after all the work before it.
  await database.query('EXISTS system.one', format).catch((error: Error) => {
    throw new Failure(`--format: ${error.message}`);
  });
  for (const [name, bytes] of Object.entries(await readFiles(script))) await database.addFile(name, bytes);
  try {
    for await (const { output } of database.statements(script.text, format)) {
      if (!process.stdout.write(output)) await once(process.stdout, 'drain');
    }
    return 0;
  } catch (error) {
    if (!isQueryError(error)) throw error;
    console.error(`${script.name}:${error.line}:${error.column}: ${error.message}`);
    return 1;
  }
}
