// ClickHouse's recorded answers, asked of the built package.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { openDatabase } from '../../pkg/engine.js';
import { root } from '../../scripts/shell.js';

// The second folder holds other people's SQL, so it is not part of the repository.
for (const folder of ['tests/cases', '../shared/cases/tutorials']) {
  const path = join(root, folder);
  describe(folder, { skip: !existsSync(path) && 'not present' }, () => {
    for (const file of readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.json'))) {
      test(file, () => replay(JSON.parse(readFileSync(join(path, file), 'utf8'))));
    }
  });
}

async function replay(steps) {
  const database = await openDatabase();
  for (const { sql, out = '', ordered, error } of steps) {
    const answer = await database.query(sql, 'TSVWithNamesAndTypes').catch((failure) => failure);
    if (answer instanceof Error || error !== undefined) {
      assert.equal(answer.code, error, `${sql}\n${answer}`);
    } else {
      const lines = (text) => (ordered ? text.split('\n') : text.split('\n').sort());
      assert.deepEqual({ sql, lines: lines(answer) }, { sql, lines: lines(out) });
    }
  }
}
