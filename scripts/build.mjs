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
  plugins: [withoutDevtools],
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

/** A function that `src/base/runtime/launcher.ts` calls, with its bytecode beside it. */
async function compile(name, entry, options = {}) {
  await script(`${name}-main`, entry, {
    ...options,
    banner: { js: '(function (module, require, __filename, __dirname) {' },
    footer: { js: '})' },
    supported: { 'dynamic-import': false },
  });
  // One letter beyond ASCII, as in a pattern, would make V8 keep the whole text at two bytes a character.
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = readFileSync(`dist/${name}-main.cjs`, 'utf8').replace(/[\x80-\uffff]/g, escaped);
  writeFileSync(`dist/${name}-main.cjs`, text);
  // Without `--no-lazy`, only the outermost function would be compiled.
  setFlagsFromString('--no-lazy');
  const compiled = new Script(text, { filename: `${name}-main.cjs` });
  setFlagsFromString('--lazy');
  writeFileSync(`dist/${name}-main.bytecode`, compiled.createCachedData());
}

const LAUNCHER = 'src/base/runtime/launcher.ts';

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
  const firstWords = JSON.stringify(everyday.flatMap(({ name, aliases = [] }) => [name, ...aliases]));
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

/** Anything but a text is written as JSON. */
function write(path, content, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, { mode });
}

async function writeSettingsSchema() {
  const { settingsJsonSchema } = await importSource('src/protocol/settings-schema.ts');
  write('dist/settings.schema.json', settingsJsonSchema());
}

async function writeManPage() {
  write('dist/programa.1', (await importSource('scripts/docs/man-page.ts')).manPage());
}

/** Not minified, because users read a plugin before they agree to its install. */
async function pluginText(name, agent) {
  const options = { format: 'esm', minifyWhitespace: false, minifySyntax: false, write: false };
  const define = { AGENT: JSON.stringify(agent.id) };
  const { outputFiles } = await build({
    ...common,
    ...options,
    define,
    entryPoints: [`src/agents/plugins/${name}.ts`],
  });
  return outputFiles[0].text;
}

/** What agents load, and the wrappers that hand it to them. */
async function buildAgentFiles() {
  const { AGENTS } = await importSource('src/agents/index.ts');
  const { wrapperScript } = await importSource('src/agents/kit/wrapper.ts');
  for (const agent of AGENTS) {
    const { id, command, hooks, wrapper } = agent;
    for (const name of hooks?.files().flatMap(({ content }) => content?.plugin ?? []) ?? []) {
      write(`dist/plugins/${id}/${name}.js`, await pluginText(name, agent));
    }
    if (!wrapper) continue;
    write(`dist/wrappers/${command}/${command}`, wrapperScript(agent, wrapper), 0o755);
    for (const [path, content] of Object.entries(wrapper.files?.() ?? {})) {
      const isBundle = typeof content.plugin === 'string';
      write(`dist/wrappers/${command}/${path}`, isBundle ? await pluginText(content.plugin, agent) : content);
    }
  }
}

await Promise.all([
  script('runner', 'src/server/host/runner.ts'),
  script('walker', 'src/server/host/disk/walker.ts'),
  script('usage-reader', 'src/server/features/usage/reader.ts'),
  script('search-worker', 'src/server/host/matching/worker.ts'),
  script('highlighter', 'src/tui/features/review/highlighter.ts'),
  // sharp finds its native library from its own folder, and sixel does not run in strict mode.
  script('image-decoder', 'src/tui/core/images/decoder-main.ts', { external: ['sharp', 'sixel'] }),
  esModule('tui-images', 'src/tui/core/images/painter.ts'),
  precompiled('server', 'src/server/main.ts'),
  // Given `fetch`, Yoga reads its own inline WebAssembly through it, which loads a whole HTTP client.
  esModule('tui-app', 'src/tui/interface.ts', {}, { fetch: 'undefined' }),
  precompiled('tui', 'src/tui/main.ts'),
  precompiled('tmux', 'src/cli/tmux/main.ts'),
  precompiled('tmux-dialect', 'src/server/features/tmux/dialect/main.ts'),
  esModule('cli-help', 'src/cli/help.ts'),
  esModule('cli-completion', 'src/cli/completion/main.ts'),
  esModule('setup', 'src/setup/main.ts'),
  script('hook', 'src/cli/hooks/main.ts'),
  buildAgentFiles(),
  writeManPage(),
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
