/** Anything else would reach the engine as garbage. */
export function expectStrings(...values: unknown[]): void {
  const other = values.findIndex((value) => typeof value !== 'string');
  if (other >= 0) throw new TypeError(`SQL, names and formats must be strings, not ${typeof values[other]}`);
}
