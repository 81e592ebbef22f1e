import type { Sandbox } from '../../../../support/sandbox.ts';

/** Reports a session as its hooks would, and returns the way to report more of it. */
export async function startSession(box: Sandbox, surface_id: string, session_id: string, more = {}) {
  const report = (event, extra = {}) =>
    box.call('hook.report', { surface_id, provider: 'claude', session_id, ...more, event, ...extra });
  await report('start');
  return report;
}

export async function endedSession(box: Sandbox, surface_id: string, session_id: string, more = {}) {
  const report = await startSession(box, surface_id, session_id, more);
  await report('turn_start');
  await report('end');
}

/** It writes its directory and its arguments, but for Codex's from the wrapper, to `~/resumed`, as JSON. */
export function standInAgent(box: Sandbox, name = 'claude') {
  const script = `require('fs').writeFileSync('${box.home}/resumed', JSON.stringify([process.cwd(), ...process.argv.slice(2).filter((word) => !word.startsWith('--config='))]))`;
  box.write(`bin/${name}`, `#!/usr/bin/env node\n${script}\n`, 0o755);
}
