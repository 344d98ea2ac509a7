// Times every workload in this folder's .json files through pkg/engine.js and through chdb-wasm.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folder, options, sideBySide } from './side-by-side.js';

const START_UP = { name: 'from navigation to the first answer', check: 'SELECT 1' };

const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
const workloads = [...files.flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8'))), START_UP];
await sideBySide(workloads.filter(({ name }) => name.includes(options.only)).map((workload) => [workload]));
