import { Box, Text } from 'ink';
import { type ReactNode, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type App, useTheme } from '../app.ts';
import { useKeys } from '../ink/keys.ts';
import type { Popup, PopupOptions } from '../popups/popups.ts';
import { type Line, lineOf, textOf } from './line-edit.ts';
import { Popover, usePopoverRoom } from './popover.tsx';
import { TextField } from './text-field.tsx';

export interface PromptOptions extends Pick<PopupOptions, 'at'> {
  title: string;
  initial?: string;
  placeholder?: string;
  /** A line under the field. */
  help?: string;
  /** What Enter does. Default: `save`. */
  verb?: string;
  onChange?(text: string): void;
  /** If it throws or rejects, the prompt stays open with its text, and shows why. */
  onSubmit(text: string): unknown;
}

export function Prompt({ options, close }: { options: PromptOptions; close(): void }): ReactNode {
  const { title, initial = '', placeholder, help, verb = 'save', onSubmit } = options;
  const theme = useTheme();
  const room = usePopoverRoom();
  const [line, setLine] = useState(lineOf(initial));
  const [error, setError] = useState<string>();
  const isBusy = useRef(false);

  const submit = async (): Promise<void> => {
    isBusy.current = true;
    try {
      const result = onSubmit(textOf(line));
      // Without a wait, the very next key already goes to the program.
      if (result instanceof Promise) await result;
      close();
    } catch (failure) {
      setError(messageOf(failure));
    }
    isBusy.current = false;
  };
  useKeys(({ name }) => {
    if (name === 'Enter' && !isBusy.current) void submit();
    return name === 'Enter';
  });
  const change = (edited: Line): void => {
    setLine(edited);
    options.onChange?.(textOf(edited));
    setError(undefined);
  };
  const note = error ?? help;
  const gap = room.height >= 7 ? 1 : 0;
  return (
    <Popover
      title={title}
      hints={[
        ['Enter', verb],
        ['Escape', 'cancel'],
      ]}
    >
      <Box flexDirection="column" paddingY={gap} gap={gap}>
        <TextField line={line} onChange={change} width={Math.max(1, room.width - 2)} placeholder={placeholder} />
        {note ? (
          <Text color={error ? theme.danger : theme.muted}>{safeText(note).slice(0, 3 * room.width)}</Text>
        ) : null}
      </Box>
    </Popover>
  );
}

/** Asks for one line of text. */
export function prompt(app: App, options: PromptOptions): Popup {
  return app.popups.open({ width: 56, at: options.at, content: (close) => <Prompt options={options} close={close} /> });
}
