import { Box, Text } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import { clamp } from '../../../base/geometry.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { plainOutput } from '../../../protocol/wording/output.ts';
import { useApp, useTheme } from '../../core/app.ts';
import { cellsOf, wrapWords } from '../../core/cells/lines.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Label } from '../../core/components/label.tsx';
import { type Fetched, List } from '../../core/components/list.tsx';
import { Popover, Rule, usePopoverRoom } from '../../core/components/popover.tsx';
import { useKeys } from '../../core/ink/keys.ts';

export type JobView = ResultOf<'task.progress'>['jobs'][number];

const MAX_ROWS = 8;
const OUTPUT_ROWS = 14;
const MAX_LINES = 300;

/** Each answer comes when something has changed. */
function useJobs(): Fetched<JobView> & { landed: string[] } {
  const { server } = useApp().session;
  const [jobs, setJobs] = useState<ReturnType<typeof useJobs>>({ items: [], landed: [], loading: true });
  useEffect(() => {
    const stop = new AbortController();
    const follow = async (): Promise<void> => {
      for (let after: number | undefined; !stop.signal.aborted; ) {
        const { revision, jobs, landed } = await server.call('task.progress', { after }, { signal: stop.signal });
        after = revision;
        setJobs({ items: jobs, landed });
      }
    };
    follow().catch((error: unknown) => setJobs({ items: [], landed: [], error: messageOf(error) }));
    return () => stop.abort();
  }, [server]);
  return jobs;
}

/** A failure's own words come last, where they stay in view. */
function linesOf({ error, output }: JobView, width: number): { text: string; isError: boolean }[] {
  const [summary = '', ...quoted] = error?.split('\n') ?? [];
  const printed = plainOutput(output).trimEnd() || quoted.join('\n');
  const wrapped = (text: string, isError: boolean): { text: string; isError: boolean }[] =>
    (text ? text.split('\n').slice(-MAX_LINES) : [])
      .flatMap((line) => wrapWords(cellsOf(line.slice(0, 4 * width).replaceAll('\t', '  ')), width))
      .map(({ glyphs }) => ({ text: glyphs.join(''), isError }));
  return [...wrapped(printed, false), ...wrapped(summary.replace(/:$/, ''), true)];
}

interface Props {
  /** The tasks that it was opened for. They come first, and stay listed when they are done. */
  own: { name: string; path: string }[];
  /** `isLast`: nothing else is left to see. */
  onFix(job: JobView, isLast: boolean): void;
}

/** What is being done to tasks, with the output of the selected one. */
export function Progress({ own, onFix }: Props): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const jobs = useJobs();
  const [picked, setPicked] = useState<string>();
  const [back, setBack] = useState(0);
  const idle = { step: null, error: null, fixable: false, output: '', printed: 0 };
  const items = [
    ...own.map(({ name, path }) => jobs.items.find((job) => job.path === path) ?? { ...idle, branch: name, path }),
    ...jobs.items.filter((job) => !own.some(({ path }) => path === job.path)),
  ];
  const current =
    items.find(({ path }) => path === picked) ??
    items.find(({ step }) => step && step !== 'Queued') ??
    items.find(({ error }) => error) ??
    items[0];
  const running = items.filter(({ step }) => step);
  const listHeight = clamp(items.length, 1, Math.min(MAX_ROWS, Math.max(1, Math.floor(room.height / 3))));
  const height = clamp(room.height - listHeight - 1, 0, OUTPUT_ROWS);
  const lines = current ? linesOf(current, Math.max(1, room.width - 4)) : [];
  const end = lines.length - clamp(back, 0, Math.max(0, lines.length - height));

  const cancel = (some: JobView[]): void =>
    app.attempt(() => app.call('task.cancel', { paths: some.map(({ path }) => path) }));
  useKeys(({ name }) => {
    if (name === 'f' && current?.fixable) onFix(current, items.filter(({ step, error }) => step ?? error).length === 1);
    else if (name === 'x' && current) cancel([current]);
    else if (name === 'X') cancel(running);
    else if (name === 'K' || name === 'J')
      setBack(lines.length - end + (name === 'K' ? 1 : -1) * Math.ceil(height / 2));
    else return false;
    return true;
  });
  const hints: (KeyHint | false | undefined)[] = [
    current?.fixable && ['f', 'hand to its agent'],
    !!current?.step && ['x', 'cancel'],
    running.length > 1 && ['X', 'cancel all'],
    lines.length > height && ['J K', 'scroll'],
    ['Escape', running.length > 0 ? 'hide' : 'close'],
  ];
  const { passed, failed, busy, ring } = theme.glyphs;
  return (
    <Popover flush title="Landing" hints={hints.filter((hint) => !!hint)}>
      <List
        {...jobs}
        items={items}
        height={listHeight}
        selected={current ? items.indexOf(current) : -1}
        onSelect={(index) => {
          setPicked(items[index]?.path);
          setBack(0);
        }}
        empty="Nothing is being landed"
      >
        {({ branch, path, step, error }) => {
          const hasLanded = jobs.landed.includes(path);
          const [glyph, color] = error
            ? [failed, theme.danger]
            : step && step !== 'Queued'
              ? [busy, theme.accent]
              : hasLanded
                ? [passed, theme.success]
                : [ring, theme.muted];
          return (
            <Box paddingLeft={1}>
              <Text wrap="truncate-end">
                <Text color={color}>{glyph}</Text> <Label>{branch}</Label>
                <Label color={color}>{`  ${step ?? (error ? 'Failed' : hasLanded ? 'Landed' : '')}`}</Label>
              </Text>
            </Box>
          );
        }}
      </List>
      <Box paddingX={1}>
        <Rule />
      </Box>
      <Box flexDirection="column" height={height} paddingX={2}>
        {lines.slice(Math.max(0, end - height), end).map(({ text, isError }, row) => (
          <Label key={row} color={isError ? theme.danger : undefined}>
            {text || ' '}
          </Label>
        ))}
      </Box>
    </Popover>
  );
}
