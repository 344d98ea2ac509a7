import { parseArgs } from 'node:util';
import { type Report, check } from '../engine.js';
import { Failure } from './command.js';
import { readFiles, readScript } from './input.js';

export const usage = 'check [FILE…] [--json]';
export const summary = 'Finds rollups and queries that are silently wrong. Exits with 1 on a finding, 2 on a failure.';

const NOT_CHECKED = 2;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: { json: { type: 'boolean' } }, allowPositionals: true });
  const reports: Omit<Report, 'text'>[] = [];
  let exitCode = 0;
  for (const paths of positionals.length > 0 ? positionals.map((path) => [path]) : [[]]) {
    try {
      const script = await readScript(paths);
      const { text, ...report } = await check(script.text, { file: script.name, files: await readFiles(script) });
      if (!values.json) process.stdout.write(text);
      reports.push(report);
      exitCode = Math.max(exitCode, report.exitCode);
    } catch (error) {
      // One bad file does not hide the others' findings, and a crash must not pass for a finding.
      console.error(error instanceof Failure ? error.message : `${paths[0] ?? '<stdin>'}: could not check: ${error}`);
      exitCode = NOT_CHECKED;
    }
  }
  if (values.json) console.log(JSON.stringify(reports, null, 2));
  return exitCode;
}
