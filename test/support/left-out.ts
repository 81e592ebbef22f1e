import type { Reporter, TestModule } from 'vitest/node';

/** The packages of programs that are not named after theirs: in Debian, and in Homebrew unless macOS has the program. */
const PACKAGES: Record<string, [apt: string, brew?: string]> = {
  '/usr/share/tmux-plugin-manager/tpm': ['tmux-plugin-manager'],
  'fzf-tmux': ['fzf', 'fzf'],
  infocmp: ['ncurses-bin'],
  nvim: ['neovim', 'neovim'],
  man: ['man-db'],
  prlimit: ['util-linux'],
  ps: ['procps'],
  setsid: ['util-linux', 'util-linux'],
  ssh: ['openssh-client'],
  'ssh-keygen': ['openssh-client'],
  sshd: ['openssh-server'],
  top: ['procps'],
};

function installCommand(programs: string[]): string {
  const isMac = process.platform === 'darwin';
  const packages = programs.flatMap((program) => (PACKAGES[program] ?? [program, program])[isMac ? 1 : 0] ?? []);
  return `${isMac ? 'brew' : 'sudo apt-get'} install ${[...new Set(packages)].join(' ')}`;
}

/** Ends a run by saying which tests `needs` skipped, and how to get their programs. */
export class LeftOutReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const files = new Map<string, string[]>();
    for (const module of modules) {
      for (const test of module.children.allTests('skipped')) {
        const result = test.result();
        const missing = result.state === 'skipped' ? /^not installed: (.*)/.exec(result.note ?? '')?.[1] : undefined;
        for (const program of missing?.split(', ') ?? [])
          files.set(program, [...(files.get(program) ?? []), module.relativeModuleId]);
      }
    }
    if (files.size === 0) return;
    const programs = [...files.keys()].sort();
    console.log('Tests that were left out for want of a program:');
    for (const program of programs) {
      const tests = files.get(program) as string[];
      const groups = new Set(tests.map((file) => file.replace(/^test\/|\/[^/]*$|\.test\.tsx?$/g, '')));
      console.log(`  ${program.padEnd(10)} ${String(tests.length).padStart(3)} in ${[...groups].sort().join(', ')}`);
    }
    console.log(`To run them: ${installCommand(programs)}\n`);
  }
}
