// A scripted stand-in for a coding agent. It finds its hooks where the real one documents them, and runs them when a
// test says so over the socket that STAND_IN names. It shares no code with the product.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [agent, ...args] = process.argv.slice(2);
const { HOME, STAND_IN } = process.env;
const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
const valuesOf = (flag) =>
  args.flatMap((arg, at) =>
    arg === flag ? args[at + 1] : arg.startsWith(`${flag}=`) ? arg.slice(flag.length + 1) : [],
  );

function settings() {
  if (agent === 'codex') return [readJson(`${HOME}/.codex/hooks.json`)];
  if (agent === 'gemini') return [readJson(`${HOME}/.gemini/settings.json`)];
  if (agent === 'copilot') return [readJson(`${HOME}/.copilot/hooks/programa.json`)];
  if (agent === 'cursor') return [readJson(`${HOME}/.cursor/hooks.json`)];
  return [
    readJson(`${HOME}/.claude/settings.json`),
    ...valuesOf('--settings')
      .slice(-1)
      .map((value) => (value.startsWith('{') ? JSON.parse(value) : readJson(value))),
    ...valuesOf('--plugin-dir').map((folder) => readJson(`${folder}/hooks/hooks.json`)),
  ];
}

function run(command, payload, moreEnv) {
  const env = { ...process.env, ...(agent === 'claude' && { CLAUDE_PID: String(process.pid) }), ...moreEnv };
  // In a session of its own, a hook has no /dev/tty.
  const child = spawn('/bin/sh', ['-c', command], { env, detached: true });
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (result[name] += text));
  child.stdin.on('error', (error) => (result.stderr += error.code)).end(JSON.stringify(payload));
  return new Promise((resolve) => child.on('close', (code) => resolve({ ...result, code })));
}

function commandHooks() {
  const files = settings();
  const isFlat = agent === 'copilot' || agent === 'cursor';
  return (event, payload, env) => {
    const entries = files
      .filter(({ version }) => !isFlat || version === 1)
      .flatMap(({ hooks }) => hooks?.[event] ?? []);
    const hooks = isFlat ? entries : entries.flatMap((group) => group.hooks).filter(({ type }) => type === 'command');
    const named = agent === 'copilot' ? payload : { hook_event_name: event, ...payload };
    return Promise.all(hooks.map(({ command }) => run(command, named, env)));
  };
}

const importPlugin = (name) =>
  import(
    `data:text/javascript,${encodeURIComponent(readFileSync(`${HOME}/.config/opencode/plugins/${name}`, 'utf8'))}`
  );

async function opencode1() {
  const exported = Object.values(await importPlugin('programa.js'));
  const plugins = await Promise.all(exported.map((plugin) => plugin({ directory: process.cwd() })));
  return async (type, properties) => {
    for (const hooks of plugins) {
      if (type === 'chat.message') await hooks[type](properties, { parts: [{ type: 'text', text: 'fix it' }] });
      else await hooks.event({ event: { type, properties } });
    }
    return [];
  };
}

async function opencode2() {
  const listeners = new Map();
  let shown = { sessionID: 's1' };
  const on = (type, listener) => listeners.set(type, listener) && (() => listeners.delete(type));
  (await importPlugin('programa/tui.ts')).default.setup({ data: { on }, ui: { router: { current: () => shown } } });
  return async (type, data) => {
    if (type === 'navigate') shown = data;
    await listeners.get(type)?.({ data });
    return [];
  };
}

const fire = await ({ opencode1, opencode2 }[agent] ?? commandHooks)();
const socket = connect(STAND_IN).on('close', () => process.exit());
const say = (value) => socket.write(`${JSON.stringify(value)}\n`);
say({ pid: process.pid, args, env: process.env });
for await (const line of createInterface({ input: socket })) {
  const { event, payload, env, print, start } = JSON.parse(line);
  if (print) process.stdout.write(print);
  if (start) spawn('/bin/sh', ['-c', start], { stdio: 'ignore', env: { ...process.env, CLAUDECODE: '1' } });
  say(event ? await fire(event, payload, env) : []);
}
