import type { Terminal } from '../../core/terminals/terminal.ts';
import type { ProgramRecord, SurfaceAgent } from '../../model/agents.ts';
import { newId } from '../../model/create.ts';
import { isActive, nowInSeconds, rootRecord } from './claims.ts';
import { parseStatusReport, QUERY_ANSWER, type StatusReport } from './status-report.ts';
import type { Tracked } from './tracked.ts';

const MAX_RECORDS = 256;

function applyReport(data: SurfaceAgent, { state, token, ...fields }: StatusReport): void {
  const { id } = fields;
  const signed = token === data.token;
  if (token !== undefined && !signed) return;
  const isAffected = (other: string): boolean =>
    other === id || (state === 'clear' && (id === '' || other.startsWith(`${id}/`)));
  const before = data.records.find((record) => record.id === id);
  // Any file that is shown can forge an unsigned report. It must not undo a signed one that is still under way.
  const isProtected = (record: ProgramRecord): boolean => !signed && record.signed && isActive(record);
  if (state !== 'clear' && before && isProtected(before)) return;
  data.records = data.records.filter((record) => !isAffected(record.id) || isProtected(record));
  if (state === 'clear') return;
  const now = nowInSeconds();
  const { uuid = newId(), startedAt = now } = before ?? {};
  const record = { ...fields, state, source: 'program' as const, signed, uuid, startedAt, updatedAt: now };
  if (data.records.push(record) > MAX_RECORDS) data.records.shift();
  // It is no longer kept up to date, and would outlast what the program says.
  if (id === '') data.screen = null;
}

/** Reads OSC 7501 in a terminal's output. */
export function followProgramStatus(terminal: Terminal, agent: Tracked): void {
  const { screen } = terminal.vt;
  const { agent: data } = terminal.surface;
  const keepOnly = (records: ProgramRecord[]): void => {
    if (records.length === data.records.length) return;
    data.records = records;
    agent.update({ quietly: true });
  };

  screen.onOsc(7501, (body) => {
    const terminator = screen.oscTerminator();
    if (/^\s*\?\s*(:|$)/.test(body)) return screen.reply(`\x1b]7501;${QUERY_ANSWER}${terminator}`);
    const report = parseStatusReport(body, terminator);
    if (!report) return;
    // Or the death of the agent before this program, noticed late, would take this report with it.
    agent.checkLife();
    // A program's first word ends no turn, whatever the screen had made of its start.
    const isGreeting = report.state === 'idle' && !rootRecord(data);
    applyReport(data, report);
    agent.update({ quietly: report.state === 'clear' || isGreeting });
  });
  terminal.shell.on('prompt', () => keepOnly(data.records.filter((record) => !isActive(record))));
  screen.onReset(() => keepOnly([]));
}
