/** The contents of a file. Text is taken as UTF-8. */
export type FileContents = Uint8Array | string;

/** The engine's own limit, checked here so that a huge file is never copied into its memory. */
export const LARGEST_FILE_MIB = 512;

/** A copy, since the caller may change its own. */
export function fileBytes(name: string, contents: FileContents): Uint8Array {
  const bytes = typeof contents === 'string' ? new TextEncoder().encode(contents) : contents;
  if (!(bytes instanceof Uint8Array)) throw new TypeError(`The contents of ${name} must be a Uint8Array or a string`);
  if (bytes.length > LARGEST_FILE_MIB * 2 ** 20) {
    throw new RangeError(`${name} is larger than the limit of ${LARGEST_FILE_MIB} MiB for a file`);
  }
  return new Uint8Array(bytes);
}

/** Anything else would reach the engine as garbage. */
export function expectStrings(...values: unknown[]): void {
  const other = values.findIndex((value) => typeof value !== 'string');
  if (other >= 0) throw new TypeError(`SQL, names and formats must be strings, not ${typeof values[other]}`);
}
