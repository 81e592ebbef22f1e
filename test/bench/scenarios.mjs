import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { busyAgentRows, madeUpTracks, recordedTracks } from './agents.mjs';
import { Programa, Zellij } from './contenders.mjs';
import { inboxRows } from './inbox.mjs';
import { landingRows } from './landing.mjs';
import { reviewRows } from './review.mjs';
import { startRows } from './start.mjs';
import { boundKeyRows, controlModeRows } from './tmux.mjs';

const quantile = (figures, share) => figures.toSorted((a, b) => a - b)[Math.floor(figures.length * share)];

async function repeated(count, measure) {
  const figures = [];
  for (let index = 0; index < count; index++) figures.push(await measure(index));
  return figures;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each key is a letter that is not on the screen yet, so no renderer can leave it out. */
async function echoRows({ host }, label, opening = 'cat >/dev/null\r') {
  host.type(opening);
  await sleep(500);
  const times = await repeated(200, async (index) => {
    await sleep(30 + (index % 5) * 4);
    const letter = String.fromCharCode(0x100 + index);
    return host.timeUntil(letter, letter);
  });
  return { [`${label}, median ms`]: quantile(times, 0.5), [`${label}, p95 ms`]: quantile(times, 0.95) };
}

let marksUsed = 0;

/** The time until a mark appears after the command. It is typed as octal codes, so its own echo cannot count. */
async function timeCommand({ host }, command) {
  const mark = String.fromCharCode(0x410 + (marksUsed++ % 64));
  const codes = [...Buffer.from(mark)].map((byte) => `\\${byte.toString(8)}`).join('');
  const ms = await host.timeUntil(`${command}; printf '${codes}\\n'\r`, mark);
  await sleep(200);
  return ms;
}

async function fillPanes(mux, workloads, count) {
  for (let index = 0; index < count; index++)
    await mux.openHidden(`cat ${workloads.history()}; : >${mux.home}/full-${index}`);
  const deadline = Date.now() + 120_000;
  while (readdirSync(mux.home).filter((name) => name.startsWith('full-')).length < count) {
    if (Date.now() > deadline) throw new Error('the panes did not fill');
    await sleep(100);
  }
}

/** Of the programs that we have run to their end. */
function childrenCpuMs() {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ').slice(13, 15);
  return (Number(user) + Number(system)) * 10;
}

const oursOnly = ({ Kind }) => Kind === Programa;
const notZellij = ({ Kind }) => Kind !== Zellij;

const busyAgents = (label, count, tracksOf) => ({
  only: notZellij,
  run: (mux, workloads) => busyAgentRows(mux, echoRows, { label, count, tracks: tracksOf(workloads) }),
});

export const scenarios = {
  echo: { run: (mux) => echoRows(mux, 'Key echo') },

  busy: {
    async run(mux, workloads) {
      await mux.openBeside(`while :; do cat ${workloads.flood('coloured')}; done`);
      await sleep(1000);
      const rows = await echoRows(mux, 'Echo beside a flood');
      const before = mux.host.bytesRead;
      await sleep(2000);
      return { ...rows, 'To the host in a flood, KB/s': (mux.host.bytesRead - before) / 2000 };
    },
  },

  inbox: { only: oursOnly, run: (mux) => inboxRows(mux, echoRows) },

  floods: {
    async run(mux, workloads) {
      const rows = {};
      for (const kind of workloads.kinds) {
        const path = workloads.flood(kind);
        rows[`\`cat\` 10 MB, ${kind}, ms`] = quantile(await repeated(5, () => timeCommand(mux, `cat ${path}`)), 0.5);
      }
      return rows;
    },
  },

  long: {
    async run(mux, workloads) {
      const path = workloads.flood('plain');
      await timeCommand(mux, `cat ${path}`);
      const before = mux.megabytes();
      const longMs = await timeCommand(mux, `cat ${`${path} `.repeat(10)}`);
      const growth = mux.megabytes() - before;
      // The trap prints the mark, once the interrupt has come through.
      const interrupts = await repeated(5, async (index) => {
        mux.host.type(`sh -c 'trap "printf \\"\\316\\26${index + 1}\\"; exit" INT; while :; do cat ${path}; done'\r`);
        await sleep(700);
        const ms = await mux.host.timeUntil('\x03', String.fromCharCode(0x3b1 + index));
        await sleep(200);
        return ms;
      });
      return {
        '`cat` 100 MB, plain, ms': longMs,
        'Memory growth over it, MB': growth,
        'Ctrl-C in a flood, ms': quantile(interrupts, 0.5),
      };
    },
  },

  start: {
    async run(mux) {
      const calls = await repeated(21, async () => [
        await timed(() => mux.run(mux.sendKeyCommand())),
        await timed(() => mux.run([process.execPath, '-e', '0'])),
      ]);
      const attaches = await repeated(5, async () => {
        mux.host.close();
        await sleep(400);
        return mux.open(mux.attachCommand());
      });
      const median = (column) =>
        quantile(
          calls.map((pair) => pair[column]),
          0.5,
        );
      return {
        'Cold start to a prompt, ms': mux.startMs,
        'Reattach, ms': quantile(attaches, 0.5),
        'A `send-keys` call, ms': median(0),
        '(`node -e 0`, ms)': median(1),
      };
    },
  },

  hook: {
    only: oursOnly,
    async run(mux) {
      const { surface_id } = await mux.openHidden(':');
      mux.env.PROGRAMA_SURFACE_ID = surface_id;
      const hook = (event) => mux.run([mux.file, 'hook', 'codex', event], '{"session_id":"s","prompt":"go"}');
      const [turnStart, tool, bare] = [[], [], []];
      await repeated(41, async () => {
        turnStart.push(await timed(() => hook('UserPromptSubmit')));
        tool.push(await timed(() => hook('PostToolUse')));
        bare.push(await timed(() => mux.run([process.execPath, '-e', '0'])));
      });
      // A hook is silent when it fails, and would then look quick.
      const { surfaces } = await mux.call('surface.list', { surface_id });
      if (!surfaces.some(({ agent_state }) => agent_state === 'working')) throw new Error('the hooks were not heard');
      return {
        'A hook, ms': quantile(tool, 0.5),
        'A hook, times `node -e 0`': quantile(tool, 0.5) / quantile(bare, 0.5),
        "A turn's first hook, times `node -e 0`": quantile(turnStart, 0.5) / quantile(bare, 0.5),
      };
    },
  },

  memory: {
    async run(mux, workloads) {
      const alone = mux.megabytes();
      await fillPanes(mux, workloads, 30);
      await sleep(12_000);
      const before = mux.cpuMs();
      await sleep(10_000);
      return {
        'Memory, 1 pane, MB': alone,
        'Memory, 30 full panes, MB': mux.megabytes(),
        'Idle CPU, 30 panes, ms/s': (mux.cpuMs() - before) / 10,
      };
    },
  },

  many: {
    only: notZellij,
    async run(mux) {
      await repeated(199, () => mux.openHidden(':'));
      await sleep(3000);
      return echoRows(mux, 'Echo with 200 panes');
    },
  },

  'swarm-30': busyAgents('busy agents', 30, madeUpTracks),
  'swarm-300': busyAgents('busy agents', 300, madeUpTracks),
  'replay-30': busyAgents('recorded agents', 30, recordedTracks),
  'replay-300': busyAgents('recorded agents', 300, recordedTracks),

  batch: {
    only: notZellij,
    async run(mux) {
      mux.host.type('cat >/dev/null\r');
      const send = mux.sendKeyCommand();
      const work =
        mux instanceof Programa
          ? () => mux.run([mux.file, 'batch'], 'send-keys Space\n'.repeat(1000))
          : () => mux.run(['sh', '-ec', 'for i in $(seq 1000); do "$@"; done', 'sh', ...send]);
      return { '1,000 `send-keys`, ms': await timed(work) };
    },
  },

  restore: {
    only: oursOnly,
    async run(mux, workloads) {
      await fillPanes(mux, workloads, 199);
      await sleep(12_000);
      mux.stop();
      mux.host.close();
      await sleep(500);
      const firstMs = await mux.open([mux.file]);
      const shells = () => mux.pids().filter((pid) => mux.commandOf(pid) === 'sh').length;
      while (shells() < 200 && performance.now() - mux.host.openedAt < 30_000) await sleep(100);
      if (shells() < 200) throw new Error(`only ${shells()} shells were restored`);
      return {
        'Restore 200 full panes: the first, ms': firstMs,
        'Restore 200 full panes: all, ms': performance.now() - mux.host.openedAt,
      };
    },
  },

  survival: {
    only: oursOnly,
    async run(mux, workloads) {
      await fillPanes(mux, workloads, 30);
      await sleep(4000);
      const serverPid = async () => JSON.parse((await mux.run([mux.file, 'capabilities'])).stdout).server_pid;
      const restarts = await repeated(5, () => timed(() => mux.run([mux.file, 'restart-server'])));
      const crashes = await repeated(5, async () => {
        await mux.run([mux.file, 'ls']);
        process.kill(await serverPid(), 'SIGKILL');
        return timed(() => mux.run([mux.file, 'ls']));
      });
      await sleep(12_000);
      const before = mux.cpuMs();
      await sleep(10_000);
      const cpu = (mux.cpuMs() - before) / 10;
      mux.stop();
      mux.host.close();
      await sleep(500);
      return {
        'Restart with 30 full panes, ms': quantile(restarts, 0.5),
        'From a crash to an answer, ms': quantile(crashes, 0.5),
        'Restore after a reboot, ms': await mux.open([mux.file]),
        'Idle CPU after a takeover, ms/s': cpu,
      };
    },
  },

  statuses: {
    only: oursOnly,
    async run(mux) {
      const workspaces = await repeated(9, () => mux.openHidden(':'));
      const start = performance.now();
      let sent = 0;
      const timer = setInterval(() => {
        for (; sent < performance.now() - start; sent++) {
          const { workspace_id } = workspaces[sent % workspaces.length];
          void mux.call('workspace.set_status', { workspace_id, key: 'step', value: `step ${sent}` });
        }
      }, 5);
      return echoRows(mux, 'Echo under 1,000 statuses a second').finally(() => clearInterval(timer));
    },
  },

  'task-start': { only: oursOnly, run: startRows },

  search: {
    only: notZellij,
    async run(mux, workloads) {
      await fillPanes(mux, workloads, 30);
      await sleep(4000);
      const search = async () => {
        const hits = (await mux.run(mux.searchCommand('NEEDLE'))).stdout.trim().split('\n');
        if (hits.length !== 30) throw new Error(`the search found ${hits.length} lines, not 30`);
      };
      const cpuMs = () => mux.cpuMs() + childrenCpuMs();
      const before = cpuMs();
      const times = await repeated(5, () => timed(search));
      return { 'Search 30 full panes, ms': quantile(times, 0.5), 'CPU for one search, ms': (cpuMs() - before) / 5 };
    },
  },

  binding: { only: ({ Kind }) => Kind !== Zellij, run: boundKeyRows },

  control: { only: ({ Kind }) => Kind !== Zellij, run: controlModeRows },

  review: { only: oursOnly, run: reviewRows },

  tasks: { only: oursOnly, run: (mux) => landingRows(mux, echoRows) },

  unruly: {
    only: oursOnly,
    async run(mux) {
      const { surface_id } = await mux.openHidden(`while :; do echo ${'a'.repeat(60)}!; sleep 0.01; done`);
      const request = (socket, method, params) => socket.write(`${JSON.stringify({ method, params })}\n`);
      request(mux.connect().pause(), 'subscribe', { classes: ['output'], surface_ids: [surface_id] });
      const caller = mux.connect().resume();
      for (let index = 0; index < 200; index++)
        request(caller, 'surface.wait', { surface_id, pattern: `never ${index}`, timeout_ms: 600_000 });
      const timer = setInterval(() => request(caller, 'surface.search', { pattern: '(a+)+$', regex: true }), 3000);
      request(caller, 'surface.wait', { surface_id, pattern: '(a+)+$' });
      return echoRows(mux, 'Echo beside unruly callers').finally(() => clearInterval(timer));
    },
  },
};
