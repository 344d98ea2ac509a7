// Runs the named fuzz targets, or all of them: `npm run fuzz -- parser links -max_total_time=60`.
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { root, run } from './shell.js';
import { setUpCargoFuzz } from './toolchain.js';

const OPTIONS = ['-max_total_time=600', '-max_len=4096', '-timeout=20', '-rss_limit_mb=4096', '-print_final_stats=1'];
// The dev profile checks arithmetic for overflow. Stable Rust has no sanitizers.
const BUILD = ['--dev', '--sanitizer', 'none', '--features', 'libfuzzer', '--target-dir', 'target/fuzz/build'];

const args = process.argv.slice(2);
const options = args.filter((arg) => arg.startsWith('-'));
const named = args.filter((arg) => !options.includes(arg));
const targets = named.length > 0 ? named : readdirSync(join(root, 'fuzz/targets')).map((file) => parse(file).name);

setUpCargoFuzz();
process.env.RUST_BACKTRACE ??= '1';
for (const target of targets) {
  const corpus = `target/fuzz/${target}`;
  run('cargo', 'run', '--package', 'mergescope-fuzz', '--example', 'seeds', '--', target, corpus);
  process.env.CARGO_PROFILE_DEV_OPT_LEVEL = '1';
  run('cargo', 'fuzz', 'run', ...BUILD, target, corpus, '--', ...OPTIONS, ...options);
  delete process.env.CARGO_PROFILE_DEV_OPT_LEVEL;
}
