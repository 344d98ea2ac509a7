import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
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
