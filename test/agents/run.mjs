// `npm run test:agents [-- --latest] [--capture] [--again] [vitest's arguments]`: installs the real agents, and tests them with no
// network but loopback. --latest takes the newest versions. --capture rewrites the screens and recordings that the
// quick tests replay. --again gives each project that has failed one more try, and says so.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';

const here = import.meta.dirname;
const isOurs = (word) => ['--latest', '--capture', '--again'].includes(word);
const words = process.argv.slice(2);
const isLatest = words.includes('--latest');
const folder = join(here, '.installed', isLatest ? 'latest' : 'pinned');
const NEEDED_NODE = 22;

if (process.platform !== 'linux')
  throw new Error('the agents are kept off the network by a namespace, which needs Linux');

/** Some agents need a newer Node than programa does. */
async function nodeFolder() {
  if (Number.parseInt(process.versions.node, 10) >= NEEDED_NODE) return join(process.execPath, '..');
  const prefix = join(here, '.installed', 'node');
  if (!existsSync(join(prefix, 'bin/node'))) {
    await execa('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${NEEDED_NODE}`]).catch(
      (cause) => {
        throw new Error(`run this with Node ${NEEDED_NODE} or later, or let micromamba install that`, { cause });
      },
    );
  }
  return join(prefix, 'bin');
}

async function driverIn(file) {
  const { outputFiles } = await build({ entryPoints: [file], bundle: true, format: 'esm', write: false });
  return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).default;
}

async function install({ id, npm }, node) {
  const prefix = join(folder, id);
  const wanted = `${npm.name}@${isLatest ? 'latest' : npm.version}`;
  const stamp = join(prefix, 'wanted');
  if (isLatest || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(prefix, { recursive: true });
    // Their install scripts get a HOME of their own too.
    const { stdout: cache } = await execa('npm', ['config', 'get', 'cache']);
    const { stdout: userconfig } = await execa('npm', ['config', 'get', 'userconfig']);
    const flags = ['--prefix', prefix, '--cache', cache, '--userconfig', userconfig, '--no-audit', '--no-fund'];
    await execa('npm', ['install', ...flags, wanted], { env: { HOME: prefix, PATH: `${node}:${process.env.PATH}` } });
    writeFileSync(stamp, wanted);
  }
  const { version } = JSON.parse(readFileSync(join(prefix, 'node_modules', npm.name, 'package.json'), 'utf8'));
  console.log(`${npm.name} ${version}`);
}

const node = await nodeFolder();
const files = readdirSync(join(here, 'drivers')).map((name) => join(here, 'drivers', name));
const drivers = await Promise.all(files.map(driverIn));
const installs = await Promise.allSettled(drivers.map((driver) => install(driver, node)));
// The tests of an agent that is missing fail, and the others still tell something.
for (const { reason } of installs) if (reason) console.error(reason.message);

const offline = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const vitest = ['vitest', 'run', '--config', join(here, 'vitest.config.ts')];
const env = {
  AGENTS_FOLDER: folder,
  AGENTS_NODE: node,
  AGENTS_DRIVERS: JSON.stringify(drivers),
  AGENTS_CAPTURE: words.includes('--capture') ? '1' : '',
};
const run = (args) =>
  execa('unshare', [...offline, ...vitest, ...args], { env, preferLocal: true, stdio: 'inherit', reject: false });

const failedFile = join(folder, 'failed.json');
writeFileSync(failedFile, '[]');
let { exitCode } = await run(words.filter((word) => !isOurs(word)));
const failed = JSON.parse(readFileSync(failedFile, 'utf8'));
if (words.includes('--again') && failed.length > 0) {
  console.error(`\nThese failed, and get one more try: ${failed.join(', ')}\n`);
  ({ exitCode } = await run(failed.flatMap((name) => ['--project', name])));
}
process.exitCode = exitCode ?? 1;
