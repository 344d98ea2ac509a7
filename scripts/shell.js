// Finding and running other programs.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const windows = process.platform === 'win32';

/**
 * Runs a program in the repository's root, and ends this process if it fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
export function run(program, ...args) {
  console.log(`$ ${program} ${args.join(' ')}`);
  // On Windows npm is a batch file, which only a shell can start.
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: 'inherit',
    shell: windows && program === 'npm',
  });
  if (status !== 0) fail(error ? `Could not start ${program}: ${error.message}` : `${program} failed.`);
}

/**
 * Runs a command of an installed npm package.
 * @param {string} path the command's file, under node_modules
 * @param {string[]} args
 * @returns {void}
 */
export function runPackage(path, ...args) {
  run(process.execPath, join('node_modules', path), ...args);
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function output(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} programs
 * @returns {string | undefined}
 */
export function find(...programs) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return programs
    .flatMap((name) => folders.map((folder) => join(folder, windows ? `${name}.exe` : name)))
    .find(existsSync);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
