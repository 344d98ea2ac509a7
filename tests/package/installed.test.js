// The package as a user gets it: from the tarball, outside the checkout, with nothing but Node on PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { root } from '../../scripts/shell.js';

const folder = mkdtempSync(join(tmpdir(), 'mergescope user '));
after(() => rmSync(folder, { recursive: true }));
const write = (name, content) => writeFileSync(join(folder, name), content);

const npm = (cwd, ...args) => execFileSync('npm', [...args, '--silent'], { cwd, encoding: 'utf8' }).trim();
write('package.json', '{ "type": "module" }');
const tarball = npm(root, 'pack', '--ignore-scripts', '--pack-destination', folder).split('\n').at(-1);
npm(folder, 'install', '--offline', '--no-audit', `./${tarball}`);

const program = join(folder, 'node_modules/.bin/mergescope');
const options = { cwd: folder, env: { PATH: dirname(process.execPath) } };
function mergescope(args, input = '', encoding = 'utf8') {
  const { status, stdout, stderr } = spawnSync(program, args.split(' '), {
    ...options,
    input: Buffer.from(input),
    encoding,
  });
  return { status, stdout, stderr };
}

test('run reads a file as Windows saves it, or standard input', () => {
  write(
    'a.sql',
    '\uFEFFCREATE TABLE t (s String) ENGINE = MergeTree ORDER BY s;\r\nINSERT INTO t FORMAT TSV\r\né\r\n\r\nSELECT * FROM t;\r\n',
  );
  assert.deepEqual(mergescope('run a.sql --format JSONEachRow'), { status: 0, stdout: '{"s":"é"}\n', stderr: '' });
  assert.deepEqual([...mergescope('run', "SELECT unhex('FF')", 'buffer').stdout], [255, 10]);
});

test('run stops at a failure, with its place and exit code 1', () => {
  const { status, stdout, stderr } = mergescope('run -', 'SELECT 1;\nSELECT nope;\nSELECT 3;');
  assert.deepEqual([status, stdout], [1, '1\n']);
  assert.match(stderr, /^<stdin>:2:8: Code: 47\. .*nope/);
});

test('a mistake on the command line is named, with exit code 2 and no stack', () => {
  write('utf16.sql', Buffer.from('\uFEFFSELECT 1', 'utf16le'));
  const mistakes = {
    'run missing.sql': /Cannot read missing.sql/,
    'run utf16.sql': /not UTF-8/,
    'run a.sql b.sql': /one file/,
    'run --fromat CSV': /--fromat/,
    'run --format Nope': /no format named Nope/,
    'serve --port http': /port must be a number/,
    frobnicate: /no command frobnicate[^]*mergescope run/,
  };
  for (const [args, message] of Object.entries(mistakes)) {
    const { status, stderr } = mergescope(args);
    assert.deepEqual([status, message.test(stderr), stderr.includes('    at ')], [2, true, false], stderr);
  }
  assert.match(mergescope('--version').stdout, /^\d+\.\d+\.\d+\n$/);
});

test('export writes a script for a real server', () => {
  assert.match(mergescope('export', 'CREATE TABLE t (k UInt8) ENGINE = MergeTree ORDER BY k').stdout, /'Manual'/);
});

test('serve offers the playground on loopback', async () => {
  const server = spawn(program, ['serve', '--port', '0'], options);
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, 'data'));
    assert.match(await (await fetch(url)).text(), /src="mergescope.js"/);
    assert.equal((await fetch(`${url}wasm/mergescope_bg.wasm`)).headers.get('content-type'), 'application/wasm');
    assert.equal((await fetch(`${url}..%2fpackage.json`)).status, 404);
  } finally {
    server.kill();
  }
});

test('copy updates its own files, and replaces nobody else’s', () => {
  assert.deepEqual([mergescope('copy site/play').status, mergescope('copy site/play').status], [0, 0]);
  mkdirSync(join(folder, 'blog'));
  write('blog/index.html', 'mine');
  assert.match(mergescope('copy blog').stderr, /index.html is in the way/);
  assert.equal(readFileSync(join(folder, 'blog/index.html'), 'utf8'), 'mine');
});

test('the modules import by name, and their types hold without Node’s or the checkout’s', () => {
  const program = `import 'mergescope'; import { openDatabase } from 'mergescope/engine';
    console.log(await (await openDatabase()).query('SELECT 6 * 7'));`;
  assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', program], options).toString(), '42\n\n');

  write(
    'use.ts',
    `import 'mergescope'; import { type Part, openDatabase } from 'mergescope/engine';
    export const parts: Part[] = await (await openDatabase()).parts('t');
    const element = document.createElement('merge-scope');
    element.addEventListener('mergescope-step', (event) => event.detail.failure?.code.toFixed());
    // @ts-expect-error there is no such theme
    element.theme = 'sepia';`,
  );
  const flags = '--noEmit --strict --module nodenext --target es2022 use.ts'.split(' ');
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(root, 'node_modules/typescript/bin/tsc'), ...flags],
    options,
  );
  assert.deepEqual([String(stdout), status], ['', 0]);
});
