import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { abbreviateHome } from '../../../base/paths.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Label } from '../../core/components/label.tsx';
import { textOf } from '../../core/components/line-edit.ts';
import { openPicker } from '../../core/components/picker.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { plainLines, TextArea } from '../../core/components/text-area.tsx';
import { TextField } from '../../core/components/text-field.tsx';
import { Hit } from '../../core/ink/hit.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import { type Draft, FIELDS, type Field, type Sent } from './draft.ts';
import { inEditor } from './editor.ts';

const LABEL_WIDTH = 10;
const MAX_SENT_SHOWN = 4;
const MAX_PROMPT_ROWS = 12;
const TITLES = { agent: 'Agent', base: 'Base', branch: 'Branch' };
const FIELD_STEPS: Record<string, number> = { Tab: 1, Down: 1, 'S-Tab': -1, Up: -1 };
const CHOICE_STEPS: Record<string, number> = { Right: 1, Left: -1 };

type Chosen = 'agent' | 'base';

const stepped = <Item,>(items: readonly Item[], item: Item, step: number): Item =>
  items.at((items.indexOf(item) + step) % items.length) as Item;

const optionsOf = ({ choices }: Draft, field: Chosen): string[] => (field === 'agent' ? choices.agents : choices.bases);

function pick(app: App, draft: Draft, field: Chosen): void {
  const items = optionsOf(draft, field).map((label) => ({ label, run: () => draft.change({ [field]: label }) }));
  openPicker(app, { title: TITLES[field], verb: 'choose', width: 48, items });
}

function Row({ draft, field, children }: { draft: Draft; field: keyof typeof TITLES; children: ReactNode }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const hasKeys = draft.field === field;
  const onClick = (): void => {
    draft.change({ field });
    if (field !== 'branch') pick(app, draft, field);
  };
  return (
    <Hit height={1} flexShrink={0} onClick={onClick}>
      <Box width={LABEL_WIDTH - 2} marginLeft={2} flexShrink={0}>
        <Text color={hasKeys ? theme.accent : theme.muted} bold={hasKeys}>
          {TITLES[field]}
        </Text>
      </Box>
      {children}
    </Hit>
  );
}

function Choice({ draft, field }: { draft: Draft; field: Chosen }): ReactNode {
  const theme = useTheme();
  const options = optionsOf(draft, field);
  const hasKeys = draft.field === field;
  const at = options.indexOf(draft[field]);
  const others = [...options.slice(at + 1), ...options.slice(0, at)].slice(0, 10);
  return (
    <Row draft={draft} field={field}>
      <Text wrap="truncate-end">
        <Text color={theme.accent}>{hasKeys ? theme.glyphs.moreLeft : ' '} </Text>
        <Text bold={hasKeys}>{safeText(draft[field])}</Text>
        <Text color={theme.accent}> {hasKeys ? theme.glyphs.moreRight : ' '} </Text>
        {hasKeys && <Text color={theme.muted}> {safeText(others.join('  '))}</Text>}
      </Text>
    </Row>
  );
}

function SentLine({ sent }: { sent: Sent }): ReactNode {
  const { glyphs, success, muted, warning } = useTheme();
  const note = sent.warning ?? `${sent.isStarted ? 'started with' : 'starting'} ${sent.agent}`;
  return (
    <Text wrap="truncate-end">
      <Text color={sent.isStarted ? success : muted}>{sent.isStarted ? glyphs.passed : glyphs.busy} </Text>
      {safeText(sent.branch)}
      <Text color={sent.warning ? warning : muted}> {safeText(note)}</Text>
    </Text>
  );
}

function hintsFor(field: Field): KeyHint[] {
  const own: Record<Field, KeyHint[]> = {
    prompt: [
      ['C-j', 'new line'],
      ['C-g', 'editor'],
    ],
    agent: [['Left Right', 'change']],
    base: [
      ['Left Right', 'change'],
      ['Space', 'search'],
    ],
    branch: [],
  };
  return [['Enter', 'start'], ['Tab', 'next'], ...own[field], ['Escape', 'close']];
}

/** `version` changes whenever the draft does, which is what has the form drawn again. */
function Form({ draft, onEdit }: { draft: Draft; version: number; onEdit(): void }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const { field, texts, error } = draft;
  useKeys(({ name }) => {
    const [fieldStep, choiceStep] = [FIELD_STEPS[name], CHOICE_STEPS[name]];
    const chosen = field === 'agent' || field === 'base' ? field : undefined;
    if (name === 'Enter') draft.submit();
    else if (name === 'C-g') onEdit();
    else if (fieldStep) draft.change({ field: stepped(FIELDS, field, fieldStep) });
    else if (chosen && choiceStep)
      draft.change({ [chosen]: stepped(optionsOf(draft, chosen), draft[chosen], choiceStep) });
    else if (chosen && name === 'Space') pick(app, draft, chosen);
    else return false;
    return true;
  });

  const width = Math.max(1, room.width - 2);
  const gap = room.height >= 16 ? 1 : 0;
  const errorRows = error ? Math.min(4, Math.ceil(error.length / width) + 1) : 0;
  const sent = room.height >= 12 ? draft.sent.slice(-MAX_SENT_SHOWN) : draft.sent.slice(-1);
  const spare = room.height - 3 - 4 * gap - sent.length - errorRows;
  const most = Math.max(1, Math.min(MAX_PROMPT_ROWS, spare));
  const branch = textOf(texts.branch) || draft.suggestedBranch;
  return (
    <Popover
      title="New task"
      status={abbreviateHome(draft.choices.repo, app.session.server.remote?.home)}
      hints={hintsFor(field)}
    >
      <Box flexDirection="column" paddingY={gap} gap={gap}>
        <TextArea
          line={texts.prompt}
          onChange={(line) => draft.type('prompt', line)}
          hasKeys={field === 'prompt'}
          width={width}
          heights={[Math.min(3, most), most]}
          placeholder="What should the agent do?"
        />
        <Box flexDirection="column">
          <Choice draft={draft} field="agent" />
          <Choice draft={draft} field="base" />
          <Row draft={draft} field="branch">
            {field === 'branch' ? (
              <TextField
                line={texts.branch}
                onChange={(line) => draft.type('branch', line)}
                width={Math.max(1, width - LABEL_WIDTH)}
                placeholder={draft.suggestedBranch}
              />
            ) : (
              <Label color={branch ? undefined : theme.muted}>{`  ${branch || 'made from the prompt'}`}</Label>
            )}
          </Row>
        </Box>
        {(sent.length > 0 || error) && (
          <Box flexDirection="column">
            {sent.map((each) => (
              <SentLine key={draft.sent.indexOf(each)} sent={each} />
            ))}
            {error && <Text color={theme.danger}>{safeText(error).slice(0, 4 * width)}</Text>}
          </Box>
        )}
      </Box>
    </Popover>
  );
}

export function showForm(app: App, draft: Draft): void {
  const edit = async (): Promise<void> => {
    popup.close();
    try {
      const text = await inEditor(app, textOf(draft.texts.prompt));
      if (text !== undefined) draft.type('prompt', { before: plainLines(text), after: '', killed: '' });
    } finally {
      showForm(app, draft);
    }
  };
  const onEdit = (): void => app.attempt(edit);
  draft.isShown = true;
  const popup = app.popups.open({
    width: 76,
    dimsBelow: true,
    // Its top stays put as it grows.
    at: ({ width }, screen) => ({ x: Math.floor((screen.width - width) / 2), y: Math.floor(screen.height / 6) }),
    content: () => <Form draft={draft} version={draft.version} onEdit={onEdit} />,
    onClose: () => draft.change({ isShown: false }),
  });
}
