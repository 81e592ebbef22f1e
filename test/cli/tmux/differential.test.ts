import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, Sandbox, which } from '../../support/sandbox.ts';

/*
 * Each script of `scripts/` runs against real tmux and against us, and the two transcripts must be the same. Nothing
 * is filtered out of them: the scripts keep clear of the differences that docs/tmux.md lists.
 */

const FOLDER = join(import.meta.dirname, 'scripts');

const scripts = readdirSync(FOLDER).flatMap((file) =>
  readFileSync(join(FOLDER, file), 'utf8')
    .split(/^## /m)
    .slice(1)
    .map((section) => section.split(/\n(.*)/s) as [title: string, body: string]),
);

/** Our ids start at 1, so tmux uses up its $0, @0 and %0. */
const REAL_CONFIG = 'new-session -d -s first\nkill-session -t first\n';

/**
 * `tmux` also prints the command, its errors and its exit code. `newer` runs a line only against tmux 3.6 or later.
 * Debian's tmux can miss that a program has ended until another child does, so `until_format` runs one. `heard` runs a
 * command, and prints what hooks have added to `@log`. `control_end` prints a control client's lines, without their times,
 * serial numbers and clients' names. `client_start` attaches a person's client, which draws into the file `screen`, and
 * `pressed` is `heard` for its keys.
 */
const prelude = (program: string, isNewer: boolean): string => `
quiet() { ${program} "$@"; }
tmux() {
  printf '$ %s\\n' "$*"
  quiet "$@" 2>errors
  code=$?
  sed 's/^/stderr: /' errors
  echo "exit $code"
}
newer() { ${isNewer ? '"$@"' : ':'}; }
until_true() { tries=0; until eval "$1"; do tries=$((tries + 1)); [ $tries -lt 200 ] || exit 9; sleep 0.1; done; }
until_shown() { until_true "quiet capture-pane -p -t '$1' | grep -q -e '$2'"; }
until_format() { until_true "[ \\"\\$(quiet run true \\; display -p -t '$1' '$2')\\" = '$3' ]"; }
heard() {
  quiet set -g @log ''
  tmux "$@"
  until_true '[ -n "$(quiet run true \\; show -gv @log)" ]'
  quiet show -gv @log
}
client_start() {
  mkfifo keys
  script -qfc "stty rows 30 cols 120; tty >tty; exec ${program} $*" screen <keys >/dev/null 2>&1 &
  exec 4>keys
  until_true '[ -n "$(quiet list-clients)" ]'
}
pressed() {
  quiet set -g @log ''
  printf "$1" >&4
  until_true '[ -n "$(quiet show -gv @log)" ]'
  quiet show -gv @log
}
control_start() {
  mkfifo control.in
  quiet -C "$@" >control.out <control.in &
  exec 3>control.in
  until_true 'grep -q ^%end control.out'
}
control() {
  for line; do
    before=$(grep -c ^%begin control.out)
    printf '%s\\n' "$line" >&3
    until_true '[ $(grep -c ^%begin control.out) -gt $before ]'
  done
}
control_end() {
  grep -q ^%exit control.out || echo >&3
  until_true 'grep -q ^%exit control.out'
  sed -E 's/^(%(begin|end|error)) [0-9]+ [0-9]+/\\1/; s/ client-[0-9]+/ client/; s/^(%extended-output %1) [0-9]+/\\1/' control.out
}
`;

async function transcript(program: (box: Sandbox) => string, body: string, isNewer: boolean): Promise<string> {
  const box = new Sandbox({ shell: '/bin/sh', env: { PS1: '> ', TMUX_TMPDIR: '/nonexistent' } });
  const command = program(box);
  try {
    const { stdout, stderr, code } = await box.exec('sh', ['-c', prelude(command, isNewer) + body]);
    expect({ stderr, code }, `${command}\n${stdout}`).toEqual({ stderr: '', code: 0 });
    return stdout.replaceAll(box.home, '~');
  } finally {
    await box.exec('sh', ['-c', `${command} kill-server`]);
    await box.dispose();
  }
}

test('there are enough scripts, each with a name of its own', () => {
  expect(new Set(scripts.map(([title]) => title)).size).toBe(scripts.length);
  expect(scripts.length).toBeGreaterThanOrEqual(40);
});

test.for(scripts)('as in tmux: %s', async ([, body], t) => {
  needs(t, 'tmux');
  const real = which('tmux') as string;
  const isNewer = Number.parseFloat(execFileSync(real, ['-V'], { encoding: 'utf8' }).slice(5)) >= 3.6;
  const [theirs, ours] = await Promise.all([
    transcript((box) => `${real} -f ${box.write('tmux.conf', REAL_CONFIG)} -S ${box.socketPath}`, body, isNewer),
    transcript((box) => `programa tmux -S ${box.socketPath}`, body, isNewer),
  ]);
  expect(theirs).toMatch(/^exit \d+$/m);
  expect(ours).toBe(theirs);
});
