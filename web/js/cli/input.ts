import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { LARGEST_FILE_MIB } from '../arguments.js';
import { filesNamed } from '../engine.js';
import { Failure } from './command.js';

export interface Script {
  /** The path as it was given, or `<stdin>`. */
  name: string;
  text: string;
}

/** The script in the one file that is named, or on standard input if that is `-` or there is none. */
export async function readScript([path, ...others]: string[]): Promise<Script> {
  if (others.length > 0) throw new Failure(`Give one file, not ${others.length + 1}.`);
  if (path === undefined && process.stdin.isTTY) throw new Failure('Give a file, or a script on standard input.');
  const isPiped = path === undefined || path === '-';
  const name = isPiped ? '<stdin>' : path;
  const bytes = await (isPiped ? buffer(process.stdin) : readFile(path)).catch((error: Error) => {
    throw new Failure(`Cannot read ${name}: ${error.message}`);
  });
  try {
    return { name, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
  } catch {
    throw new Failure(`${name} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

/**
 * The files that a script names, from its folder or, for standard input, the current one. A script from a stranger
 * must not read the rest of the disk. A missing file is left out, so that the statement that reads it fails.
 */
export async function readFiles(script: Script): Promise<Record<string, Uint8Array>> {
  const files: [string, Uint8Array][] = [];
  for (const name of await filesNamed(script.text)) {
    const folder = await realpath(dirname(script.name));
    const path = await realpath(resolve(folder, name)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw new Failure(`Cannot read ${name}: ${error.message}`);
    });
    if (!path) continue;
    const [within, facts] = [relative(folder, path), await stat(path)];
    if (within.split(sep)[0] === '..' || isAbsolute(within)) {
      throw new Failure(`Cannot read ${name}: a script reads only files in its own folder, ${folder}, or below it.`);
    }
    if (!facts.isFile() || facts.size > LARGEST_FILE_MIB * 2 ** 20) {
      throw new Failure(`Cannot read ${name}: it must be a file of at most ${LARGEST_FILE_MIB} MiB.`);
    }
    files.push([name, await readFile(path)]);
  }
  return Object.fromEntries(files);
}
