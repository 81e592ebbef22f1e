import { Box, Text } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import { counted } from '../../../base/wording/counted.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import type { LandingChoice } from '../../../protocol/methods/landing.ts';
import { useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Label } from '../../core/components/label.tsx';
import { type Line, textOf } from '../../core/components/line-edit.ts';
import { Popover, Rule, usePopoverRoom } from '../../core/components/popover.tsx';
import { plainLines, TextArea } from '../../core/components/text-area.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import { type Note, type Offered, TaskList, TICK_HINTS, useChooser } from './chooser.tsx';

const STRATEGIES = ['squash', 'rebase', 'merge'] as const;
const HOW = { squash: 'As one commit on', rebase: 'With its own commits, on top of', merge: 'With a merge commit on' };
const EDITING_HINTS: KeyHint[] = [
  ['Enter', 'save'],
  ['C-j', 'new line'],
  ['Escape', 'back'],
];

function notesOf({ task, isWorking }: LandingChoice): Note[] {
  if (!task) return [{ text: 'has no base', tone: 'danger' }];
  const { additions, deletions, merged, conflictsWith, check, step, problem, base } = task;
  const notes: (Note | false | undefined | '')[] = [
    !merged && { text: `+${additions} -${deletions}` },
    merged && { text: 'merged', tone: 'success' },
    isWorking && { text: 'agent at work', tone: 'warning' },
    step && { text: step },
    conflictsWith.length > 0 && {
      text: `conflicts with ${conflictsWith.join(', ')}`,
      tone: conflictsWith.includes(base) ? 'danger' : 'warning',
    },
    check === 'failed' && { text: 'check failed', tone: 'danger' },
    problem && { text: problem, tone: 'danger' },
  ];
  return notes.flatMap((note) => note || []);
}

function Editor({ initial, done }: { initial: string; done(text?: string): void }): ReactNode {
  const room = usePopoverRoom();
  // The cursor starts at the end of the subject.
  const [subject = '', ...body] = plainLines(initial).split(/(?=\n)/);
  const [line, setLine] = useState<Line>({ before: subject, after: body.join(''), killed: '' });
  useKeys(({ name }) => {
    if (name === 'Enter') done(textOf(line));
    else if (name === 'Escape') done();
    return name === 'Enter' || name === 'Escape';
  });
  const heights: [number, number] = [Math.min(4, room.height), Math.min(14, room.height)];
  return (
    <TextArea
      line={line}
      onChange={setLine}
      hasKeys
      width={room.width - 2}
      heights={heights}
      placeholder="The default"
    />
  );
}

interface Props {
  offered: Offered;
  onLand(chosen: LandingChoice[], how: Pick<ParamsOf<'task.land'>, 'strategy' | 'messages'>): void;
}

export function LandDialog({ offered, onLand }: Props): ReactNode {
  const app = useApp();
  const { server } = app.session;
  const theme = useTheme();
  const chooser = useChooser(offered);
  const { current, chosen, choices } = chooser;
  const { path, workspaceId, name } = current;
  const [strategy, setStrategy] = useState<(typeof STRATEGIES)[number]>('squash');
  /** Both by path. */
  const [defaults, setDefaults] = useState<Record<string, string>>({});
  const [messages, setMessages] = useState<Record<string, string>>({});
  const [editing, setEditing] = useState<string>();
  const fetchDefault = async (): Promise<string> =>
    (await server.call('client.landing_message', { workspace_id: workspaceId })).message;
  useEffect(() => {
    if (path in defaults) return;
    fetchDefault().then(
      (message) => setDefaults((all) => ({ ...all, [path]: message })),
      () => {},
    );
  }, [path]);
  const message = messages[path] ?? (strategy === 'merge' ? `Merge branch '${name}'` : defaults[path]);

  useKeys(({ name: key }) => {
    if (editing !== undefined) return false;
    if (key === 's') setStrategy(STRATEGIES[(STRATEGIES.indexOf(strategy) + 1) % STRATEGIES.length] ?? 'squash');
    // What is typed straight after it belongs to the message.
    else if (key === 'e') app.attempt(() => app.holdInput(async () => setEditing(message ?? (await fetchDefault()))));
    return key === 's' || key === 'e';
  });

  if (editing !== undefined) {
    const done = (text?: string): void => {
      const { [path]: _, ...others } = messages;
      if (text !== undefined) setMessages(text.trim() ? { ...others, [path]: text } : others);
      setEditing(undefined);
    };
    return (
      <Popover title={`Commit message of ${name}`} hints={EDITING_HINTS}>
        <Editor initial={editing} done={done} />
      </Popover>
    );
  }
  const hints: KeyHint[] = [
    ['Enter', 'land'],
    ['e', 'message'],
    ['s', 'strategy'],
    ...(choices.length > 1 ? TICK_HINTS : []),
    ['Escape', 'cancel'],
  ];
  const title = chosen[0]
    ? `Land ${chosen[1] ? `${counted(chosen.length, 'task')}, in a queue` : chosen[0].name}`
    : 'Tick the tasks to land';
  const keepsMessages = strategy === 'rebase' && !current.task?.uncommitted;
  return (
    <Popover flush title={title} status={strategy} hints={hints}>
      <TaskList chooser={chooser} notesOf={notesOf} onEnter={() => onLand(chosen, { strategy, messages })} />
      <Box paddingX={1}>
        <Rule />
      </Box>
      <Box flexDirection="column" paddingX={2}>
        <Label color={theme.muted}>{`${HOW[strategy]} ${current.task?.base ?? 'its base'}`}</Label>
        <Box height={1}>{!keepsMessages && <Label>{message?.split('\n')[0] ?? ''}</Label>}</Box>
        {offered.warning ? <Text color={theme.warning}>{offered.warning}</Text> : null}
      </Box>
    </Popover>
  );
}
