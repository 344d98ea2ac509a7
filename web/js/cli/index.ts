#!/usr/bin/env node
// The `mergescope` command. Each subcommand is a file.
import { readFileSync } from 'node:fs';
import * as check from './check.js';
import { type Command, Failure } from './command.js';
import * as copy from './copy.js';
import * as exportCommand from './export.js';
import * as run from './run.js';
import * as serve from './serve.js';

const COMMANDS = new Map<string, Command>([
  ['run', run],
  ['check', check],
  ['export', exportCommand],
  ['serve', serve],
  ['copy', copy],
]);

const BAD_USAGE = 2;

async function main([name = '', ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name);
  const wantsHelp = [name, ...args].some((word) => word === '--help' || word === '-h') || name === 'help';
  if (name === '--version') {
    console.log(JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).version);
    return 0;
  }
  if (wantsHelp) {
    console.log(help(command ? [command] : [...COMMANDS.values()]));
    return 0;
  }
  if (!command) throw new Failure(`${name && `There is no command ${name}.\n\n`}${help([...COMMANDS.values()])}`);
  return command.run(args);
}

function help(commands: Command[]): string {
  return `Usage:\n${commands.map(({ usage, summary }) => `  mergescope ${usage}\n      ${summary}`).join('\n')}`;
}

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

process.exitCode = await main(process.argv.slice(2)).catch((error: NodeJS.ErrnoException) => {
  // Node's own errors, about options and files, name their cause.
  if (!(error instanceof Failure) && typeof error.code !== 'string') throw error;
  console.error(error.message);
  return BAD_USAGE;
});
