// Runs in the page: opens either engine behind the same call.
export const engines = {
  async mergescope() {
    const { openDatabase } = await import('/pkg/engine.js');
    const database = await openDatabase();
    return (sql) => database.query(sql, 'TSV');
  },

  async 'chdb-wasm'() {
    const { AsyncChdb, selectBundle } = await import('/peer/index.js');
    const { moduleUrl, wasmUrl } = selectBundle({ baseUrl: '/peer' });
    const connection = await (await AsyncChdb.create({ moduleUrl, wasmUrl })).connect();
    return async (sql) => (await connection.query(sql, 'TSV')).text();
  },
};

/** A workload with no `timed` statements times the way from navigation to the answer of its `check`. */
export async function measure(engine, { setup = [], timed, check }) {
  const query = await engines[engine]();
  if (!timed) return { answer: await query(check), milliseconds: performance.now() };
  for (const sql of setup) await query(sql);
  const start = performance.now();
  for (const sql of timed) await query(sql);
  const milliseconds = performance.now() - start;
  return { milliseconds, answer: await query(check) };
}
