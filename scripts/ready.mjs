// Makes a checkout runnable: installs what is missing, and builds when the sources are newer.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`);
// Output goes to stderr, because `npm pack` prints its own result on stdout.
const run = (program, args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

const { name, dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// For `npm install -g <git URL>`, npm links its temporary clone into the global prefix, deletes the clone, and reports
// success. Failing here makes it undo that.
const installed = `${process.env.npm_config_global_prefix}/lib/node_modules/${name}`;
if (process.env._PACOTE_NO_PREPARE_ && existsSync(installed) && realpathSync(installed) === process.cwd()) {
  console.error('npm cannot install this globally straight from git. Run: npm install -g "$(npm pack -s <git URL>)"');
  process.exit(1);
}

if (Object.keys({ ...dependencies, ...devDependencies }).some((needed) => !existsSync(`node_modules/${needed}`))) {
  // A global install from git passes its own flags down, which would put the build tools elsewhere.
  const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', ...here]);
}

const builtAt = changedAt('dist/cli.cjs');
const sources = ['package.json', ...filesIn('src'), ...filesIn('scripts')];
if (sources.some((path) => changedAt(path) > builtAt)) run(process.execPath, ['scripts/build.mjs']);
