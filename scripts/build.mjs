// Bundles each entry point on its own, so that a process loads only what it needs.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { execa } from 'execa';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

/** Ink's developer tools are optional, and not installed. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

/** Ink remembers the size of every text that it has drawn, and a client draws new statuses for weeks. */
const withBoundedTextCaches = {
  name: 'with-bounded-text-caches',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/](measure|wrap)-text\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const bounded = source.replace(
        /const cache = (.+?);(.+?)(cache\.set\(|cache\[cacheKey\] = )/s,
        'let cache = $1, stored = 0;$2if (++stored % 2000 === 0) cache = $1; $3',
      );
      if (bounded === source) throw new Error(`${path} no longer has the cache that we bound`);
      return { contents: bounded };
    });
  },
};

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  outdir: 'dist',
  // Names stay, so that stack traces and profiles can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 400,
  mainFields: ['module', 'main'],
  define: { 'process.env.NODE_ENV': '"production"' },
  plugins: [withoutDevtools, withBoundedTextCaches],
  logLevel: 'warning',
};

/** An ES module whose dynamic imports become chunks, loaded on first use. */
const esModule = (name, entry, moreEntries = {}, define = {}) =>
  build({
    ...common,
    entryPoints: { [name]: entry, ...moreEntries },
    format: 'esm',
    define: { ...common.define, ...define },
    splitting: true,
    chunkNames: `${name}-[name]-[hash]`,
    // Bundled CommonJS libraries expect `require`.
    banner: {
      js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
  });

/** CommonJS starts sooner than an ES module, which matters for the command line. */
const script = (name, entry, options = {}) =>
  build({
    ...common,
    entryPoints: { [name]: entry },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { ...common.define, 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
    ...options,
  });

/** A function that `src/protocol/runtime/launcher.ts` calls, with its bytecode beside it. */
async function compile(name, entry, options = {}) {
  await script(`${name}-main`, entry, {
    ...options,
    banner: { js: '(function (module, require, __filename, __dirname) {' },
    footer: { js: '})' },
    supported: { 'dynamic-import': false },
  });
  // Without `--no-lazy`, only the outermost function would be compiled.
  setFlagsFromString('--no-lazy');
  const compiled = new Script(readFileSync(`dist/${name}-main.cjs`, 'utf8'), { filename: `${name}-main.cjs` });
  setFlagsFromString('--lazy');
  writeFileSync(`dist/${name}-main.bytecode`, compiled.createCachedData());
}

const LAUNCHER = 'src/protocol/runtime/launcher.ts';

async function precompiled(name, entry) {
  await compile(name, entry);
  await script(name, LAUNCHER);
}

/** What no everyday command reaches: see `src/cli/everyday.ts`. */
const everydayOnly = {
  name: 'everyday-only',
  setup(bundler) {
    const contents = "throw new Error('this is not in the bundle of everyday commands')";
    bundler.onLoad({ filter: /\/(all-commands|remote\/(serve|forward|ssh-endpoint))\.ts$/ }, () => ({ contents }));
  },
};

/** Reading bytecode is a quarter of what a call costs beyond Node's own start, so the launcher picks the smaller bundle. */
async function buildCommandLine() {
  await compile('cli', 'src/cli/main.ts');
  await compile('cli-everyday', 'src/cli/main.ts', { plugins: [everydayOnly] });
  const { everyday } = await importSource('src/cli/everyday.ts');
  const firstWords = JSON.stringify(everyday.map(({ name }) => name));
  const choice = `process.argv.length < 3 || ${firstWords}.includes(process.argv[2]) ? '/cli-everyday.cjs' : '/cli.cjs'`;
  await script('cli', LAUNCHER, {
    banner: { js: `const chosen = __dirname + (${choice});` },
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': 'chosen' },
  });
}

async function importSource(entry) {
  const { outputFiles } = await build({ ...common, entryPoints: [entry], format: 'esm', write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

async function writeSettingsSchema() {
  const { settingsJsonSchema } = await importSource('src/protocol/settings-schema.ts');
  writeJson('dist/settings.schema.json', settingsJsonSchema());
}

/** What agents load. OpenCode's plugins are not minified, because users read them before they agree to an install. */
async function buildAgentPlugins() {
  const { claudePluginFiles } = await importSource('src/cli/hooks/registration.ts');
  for (const [name, value] of Object.entries(claudePluginFiles())) writeJson(`dist/claude-plugin/${name}`, value);
  const entryPoints = [1, 2].map((n) => ({
    in: `src/setup/integrations/opencode/version-${n}.ts`,
    out: `opencode-${n}`,
  }));
  await build({ ...common, entryPoints, format: 'esm', minifyWhitespace: false, minifySyntax: false });
}

await Promise.all([
  script('runner', 'src/server/machine/runner.ts'),
  script('walker', 'src/server/storage/walker.ts'),
  script('usage-reader', 'src/server/usage/reader.ts'),
  script('search-worker', 'src/server/search/worker.ts'),
  precompiled('server', 'src/server/main.ts'),
  // Given `fetch`, Yoga reads its own inline WebAssembly through it, which loads a whole HTTP client.
  esModule('tui-app', 'src/tui/ui/app.ts', {}, { fetch: 'undefined' }),
  precompiled('tui', 'src/tui/main.ts'),
  precompiled('tmux', 'src/cli/tmux/main.ts'),
  esModule('cli-help', 'src/cli/help.ts'),
  esModule('cli-completion', 'src/cli/completion/main.ts'),
  esModule('setup', 'src/setup/main.ts'),
  script('hook', 'src/cli/hooks/main.ts'),
  buildAgentPlugins(),
  // Bundled together, so that the package's two exports share one ProgramaError class.
  esModule('mcp', 'src/mcp/main.ts', {
    'export-mcp': 'src/mcp/exports/mcp.ts',
    'export-client': 'src/mcp/exports/client.ts',
  }),
  execa('tsc', ['-p', 'tsconfig.exports.json'], { preferLocal: true }),
]);
await writeSettingsSchema();
// Last, because its time stamp marks a finished build.
await buildCommandLine();
