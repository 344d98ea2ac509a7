// Checks formatting, lints and types. The type check reads the bindings in pkg/, so build first.
import { run, runPackage } from './shell.js';
import { WASM_TARGET, setUpToolchain } from './toolchain.js';

setUpToolchain();
run('cargo', 'fmt', '--all', '--check');
run('cargo', 'clippy', '--workspace', '--all-targets', '--', '-D', 'warnings');
run('cargo', 'clippy', '--package', 'mergescope-web', '--all-targets', '--target', WASM_TARGET, '--', '-D', 'warnings');
runPackage('eslint/bin/eslint.js', '--max-warnings', '0');
runPackage('typescript/bin/tsc', '--project', 'web/js');
runPackage('typescript/bin/tsc', '--project', 'web/js/cli');
runPackage('typescript/bin/tsc', '--project', 'scripts');
