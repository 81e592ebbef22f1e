import { Box } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import { clamp, type Point } from '../../../base/geometry.ts';
import type { HelperView } from '../../../protocol/agents.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Excerpt, Label } from '../../core/components/label.tsx';
import { List } from '../../core/components/list.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { button, SpanLine, useHover } from '../../core/components/span-line.tsx';
import { gap, type Span, styled, widthOf } from '../../core/components/spans.ts';
import { useKeys } from '../../core/ink/keys.ts';
import type { InkColor } from '../../core/theme.ts';
import { detailSpans, type HelperLine, helperLines, isRunning, titleSpans } from './helper-lines.ts';

const REFRESH_MS = 1000;
const MAX_ROWS = 14;
const PREVIEW_LINES = 8;

export interface HelpersProps {
  helpers: HelperView[];
  /** Unix seconds. */
  now: number;
  error?: string;
  onCopy(report: string): unknown;
  onOpen(helper: HelperView): unknown;
  onClear(): unknown;
}

export function Helpers({ helpers, now, error, onCopy, onOpen, onClear }: HelpersProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const hover = useHover();
  // The pointer lights a row without changing the preview, so that it can travel on to the preview's buttons.
  const [litId, setLitId] = useState<string>();
  const [shownId, setShownId] = useState<string>();
  const shown = helpers.find(({ id }) => id === shownId) ?? helpers[0];
  if (shown && shown.id !== shownId) setShownId(shown.id);
  const lit = helpers.find(({ id }) => id === litId) ?? shown;
  const report = shown && !isRunning(shown) ? shown.report : null;
  const running = helpers.filter(isRunning).length;
  const hasFinished = running < helpers.length;

  useKeys(({ name }) => {
    if (report && (name === 'c' || name === 'y')) app.attempt(() => onCopy(report));
    else if (shown && report && (name === 'Enter' || name === 'o')) app.attempt(() => onOpen(shown));
    else if (hasFinished && name === 'C') app.attempt(onClear);
    else return false;
    return true;
  });

  const width = Math.max(1, room.width - 2);
  const action = (id: string, onClick: () => unknown): Span => button(id, { id, onClick }, hover, theme, theme.accent);
  const heading = (title: string, buttons: Span[]): ReactNode => {
    const rule = theme.glyphs.rule.repeat(Math.max(0, width - title.length - 3 - widthOf(buttons)));
    const spans = [
      { text: ` ${title} `, color: theme.muted, bold: true },
      { text: rule, color: theme.faint },
      gap(),
      ...buttons,
    ];
    return <SpanLine spans={spans} width={width} hover={hover} />;
  };
  const row = ({ kind, helper }: HelperLine, _selected: boolean, background: InkColor): ReactNode => {
    if (!helper) return heading('Finished', [action('Clear', onClear)]);
    const show = (): void => {
      setShownId(helper.id);
      setLitId(helper.id);
    };
    const look = { width, now, background, bold: helper === shown };
    const spans = kind === 'title' ? titleSpans(helper, look, theme) : detailSpans(helper, width, theme);
    return <SpanLine spans={styled(spans, { hit: { id: 'row', onClick: show } })} width={width} />;
  };

  const lines = helperLines(helpers);
  // The preview keeps its height from row to row, so that nothing jumps.
  const wanted = helpers.some((helper) => !isRunning(helper) && helper.report) ? PREVIEW_LINES : 1;
  const previewHeight = shown ? clamp(room.height - 1 - Math.min(lines.length, 5), 0, wanted) : 0;
  const height = clamp(lines.length || 3, 1, Math.min(MAX_ROWS, room.height - (previewHeight && previewHeight + 1)));
  const hints: KeyHint[] = [];
  if (report) hints.push(['Enter', 'open'], ['c', 'copy']);
  if (hasFinished) hints.push(['C', 'clear']);
  return (
    <Popover
      flush
      title="Helpers"
      status={running > 0 ? `${running} running` : undefined}
      hints={[...hints, ['Escape', 'close']]}
    >
      <List
        {...{ error, height }}
        items={lines}
        empty="No helpers in this workspace"
        selected={lines.findIndex(({ helper }) => helper && helper === lit)}
        isSelectable={({ kind }) => kind === 'title'}
        onSelect={(index, by) => {
          setLitId(lines[index]?.helper?.id);
          if (by === 'key') setShownId(lines[index]?.helper?.id);
        }}
      >
        {row}
      </List>
      {shown && previewHeight > 0 && (
        <Box flexDirection="column" paddingX={1}>
          {heading(
            'Report',
            report ? [action('Copy', () => onCopy(report)), action('Open Report', () => onOpen(shown))] : [],
          )}
          <Box height={previewHeight} paddingX={1}>
            {report ? (
              <Excerpt text={report} width={Math.max(1, width - 2)} height={previewHeight} />
            ) : (
              <Label color={theme.muted}>
                {isRunning(shown) ? 'Still running. No report yet.' : 'It finished without a report.'}
              </Label>
            )}
          </Box>
        </Box>
      )}
    </Popover>
  );
}

/** Asks the server once a second, for as long as it is open. */
function LiveHelpers(props: { workspace_id: string; first: HelperView[]; close(): void }): ReactNode {
  const { workspace_id, first, close } = props;
  const app = useApp();
  const [found, setFound] = useState<Pick<HelpersProps, 'helpers' | 'error'>>({ helpers: first });
  useEffect(() => {
    const fail = (error: unknown): void => setFound({ helpers: [], error: messageOf(error) });
    const timer = setInterval(
      () => app.session.server.call('client.helpers', { workspace_id }).then(setFound, fail),
      REFRESH_MS,
    );
    return () => clearInterval(timer);
  }, [app, workspace_id]);

  const open = async ({ id: helper_id }: HelperView): Promise<void> => {
    close();
    const { surface_id } = await app.call('client.open_report', { workspace_id, helper_id });
    await app.call('surface.focus', { surface_id });
  };
  const clear = async (): Promise<void> => {
    await app.call('client.clear_helpers', { workspace_id });
    setFound(({ helpers }) => ({ helpers: helpers.filter(isRunning) }));
  };
  return (
    <Helpers
      {...found}
      now={Date.now() / 1000}
      onCopy={(report) => announceCopy(app, report)}
      onOpen={open}
      onClear={clear}
    />
  );
}

/** It opens with its list, so that keys which are typed ahead have something to act on. */
export async function openHelpers(app: App, workspace_id: string, at?: Point): Promise<void> {
  const { helpers } = await app.call('client.helpers', { workspace_id });
  app.popups.open({
    width: ({ width }) => Math.min(72, width >= 60 ? width - 4 : width),
    at,
    dimsBelow: !at,
    content: (close) => <LiveHelpers workspace_id={workspace_id} first={helpers} close={close} />,
  });
}
