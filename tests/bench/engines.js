// Runs in the page: opens either engine behind the same call.
export const engines = {
  async mergescope() {
    const { openDatabase } = await import('/pkg/engine.js');
    const database = await openDatabase();
    return { query: (sql, format = 'TSV') => database.query(sql, format), addFile: database.addFile };
  },

  async 'chdb-wasm'() {
    const { AsyncChdb, selectBundle } = await import('/peer/index.js');
    const { moduleUrl, wasmUrl } = selectBundle({ baseUrl: '/peer' });
    const database = await AsyncChdb.create({ moduleUrl, wasmUrl });
    const connection = await database.connect();
    return {
      query: async (sql, format = 'TSV') => (await connection.query(sql, format)).text(),
      addFile: (name, bytes) => database.putFile(name, bytes),
    };
  },
};

/**
 * A workload with no `timed` statements times the way from navigation to the answer of its `check`. Its `file` is made
 * by a query, and handing that over is timed.
 */
export async function measure(engine, { setup = [], file, timed, check }) {
  const { query, addFile } = await engines[engine]();
  if (!timed) return { answer: await query(check), milliseconds: performance.now() };
  for (const sql of setup) await query(sql);
  const bytes = file && new TextEncoder().encode(await query(file.query, file.format));
  const start = performance.now();
  if (file) await addFile(file.name, bytes);
  for (const sql of timed) await query(sql);
  const milliseconds = performance.now() - start;
  return { milliseconds, answer: await query(check) };
}
