import { open } from 'node:fs/promises';
import { descriptorLinks, readLinks } from '../../base/runtime/proc-files.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import type { ListeningSocket } from './process-table.ts';
import { runProgram } from './run.ts';

/** A row of `/proc/net/tcp` in the state LISTEN, with its port and its inode. */
const LISTEN_ROW = /^ *\d+: \w+:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)/;
const LINKS_AT_ONCE = 64;

/** By the text that a descriptor's link has for the socket. */
async function portsBySocket(): Promise<Map<string, number>> {
  const ports = new Map<string, number>();
  for (const path of ['/proc/net/tcp', '/proc/net/tcp6']) {
    // The second is missing where IPv6 is off.
    const file = await open(path).catch(() => undefined);
    for await (const line of file?.readLines() ?? []) {
      const [, port, inode] = LISTEN_ROW.exec(line) ?? [];
      if (port) ports.set(`socket:[${inode}]`, Number.parseInt(port, 16));
    }
  }
  return ports;
}

export async function listeningByProc(pids: number[]): Promise<ListeningSocket[]> {
  if (pids.length === 0) return [];
  const ports = await portsBySocket();
  const found: ListeningSocket[] = [];
  for (const pid of ports.size > 0 ? pids : []) {
    const descriptors = await descriptorLinks(pid);
    while (descriptors.length > 0) {
      for (const link of await readLinks(pid, descriptors.splice(0, LINKS_AT_ONCE))) {
        const port = ports.get(link);
        if (port) found.push({ pid, port });
      }
    }
  }
  return found;
}

export async function listeningByLsof(pids: number[]): Promise<ListeningSocket[]> {
  if (pids.length === 0) return [];
  const args = ['-nP', '-w', '-a', '-iTCP', '-sTCP:LISTEN', '-Fpn', '-p', pids.join(',')];
  const { exitCode, stdout } = await runProgram('lsof', args);
  // It exits with 1 when it finds nothing, so only the lack of a code is a failure.
  if (exitCode === undefined) throw new ProgramaError('unavailable', 'cannot list ports: lsof is missing or hangs');
  return stdout.split(/^p/m).flatMap((files) => {
    const pid = Number.parseInt(files, 10);
    return [...files.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => ({ pid, port: Number(port) }));
  });
}
