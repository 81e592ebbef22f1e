import { Box, Text } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import type { ProviderLimits } from '../../../protocol/methods/usage.ts';
import { NO_USAGE, PROVIDER_NAMES } from '../../../protocol/wording/limit-text.ts';
import { type Action, type App, type Feature, useTheme } from '../../core/app.ts';
import { Label } from '../../core/components/label.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { SpanLine } from '../../core/components/span-line.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import { limitLines } from './limit-lines.ts';

type Provider = ProviderLimits['provider'];
type Answers = Partial<Record<Provider, ProviderLimits[]>>;

const PROVIDERS = Object.keys(PROVIDER_NAMES) as Provider[];
const HINTS = [
  ['r', 'refresh'],
  ['Escape', 'close'],
] as const;
/** Two providers with two windows each take this many rows, with bars and margins. */
const FULL_HEIGHT = 13;

interface UsageProps {
  read(provider: Provider): Promise<ProviderLimits[]>;
  close(): void;
}

/** Each provider is asked on its own, so that a slow one does not hide the other. */
function useAnswers(read: UsageProps['read']): { answers: Answers; isLoading: boolean; refresh(): void } {
  const [answers, setAnswers] = useState<Answers>({});
  const [awaited, setAwaited] = useState(PROVIDERS.length);
  const isLoading = awaited > 0;
  useEffect(() => {
    if (!isLoading) return;
    for (const provider of PROVIDERS) {
      void read(provider)
        .catch((error: unknown) => [{ provider, plan: null, credits: null, windows: [], error: messageOf(error) }])
        .then((answer) => {
          setAnswers((before) => ({ ...before, [provider]: answer }));
          setAwaited((before) => before - 1);
        });
    }
  }, [isLoading, read]);
  return { answers, isLoading, refresh: () => setAwaited((before) => before || PROVIDERS.length) };
}

function Section({ limits, width, hasBars }: { limits: ProviderLimits; width: number; hasBars: boolean }): ReactNode {
  const theme = useTheme();
  return (
    <Box flexDirection="column">
      {limitLines(limits, { width, theme, hasBars, now: Date.now() / 1000 }).map((spans, index) => (
        <SpanLine key={index} spans={spans} width={width} />
      ))}
      {limits.error ? (
        <Label color={theme.danger} wrap={hasBars ? 'wrap' : 'truncate-end'}>
          {`${theme.glyphs.failed} ${limits.error}`}
        </Label>
      ) : null}
    </Box>
  );
}

function UsagePopover({ read, close }: UsageProps): ReactNode {
  const theme = useTheme();
  const room = usePopoverRoom();
  const { answers, isLoading, refresh } = useAnswers(read);
  useKeys(({ name }) => {
    if (name === 'r') refresh();
    else if (name === 'q' || name === 'Enter') close();
    else return false;
    return true;
  });

  const providers = PROVIDERS.flatMap((provider) => answers[provider] ?? []);
  const space = room.height >= FULL_HEIGHT ? 1 : 0;
  const width = Math.max(1, room.width - 2 - 2 * space);
  return (
    <Popover title="Provider Usage" status={isLoading && providers[0] ? 'loading' : undefined} hints={HINTS}>
      <Box flexDirection="column" padding={space} rowGap={space}>
        {providers.map((limits) => (
          <Section key={limits.provider} limits={limits} width={width} hasBars={space > 0} />
        ))}
        {!providers[0] && isLoading && <Text color={theme.muted}>Loading usage{theme.ascii ? '...' : '…'}</Text>}
        {!providers[0] && !isLoading && (
          <Box flexDirection="column">
            <Text>{NO_USAGE}</Text>
            <Text color={theme.muted}>
              Claude shows after a reply in Claude Code, and OpenAI once Codex is signed in.
            </Text>
          </Box>
        )}
      </Box>
    </Popover>
  );
}

function openUsage(app: App): void {
  const read: UsageProps['read'] = async (provider) =>
    (await app.session.server.call('usage.limits', { provider })).providers;
  app.popups.open({ width: 52, dimsBelow: true, content: (close) => <UsagePopover read={read} close={close} /> });
}

const actions: Action[] = [
  {
    id: 'usage.show',
    title: 'Provider usage',
    group: 'Agents',
    keys: ['U'],
    keywords: 'rate limits quota claude openai codex',
    run: openUsage,
  },
];

export const usage: Feature = {
  actions,
  button: ({ state, theme }, place) =>
    place === 'footer' && state.settings['sidebarAppearance.showClaudeQuota']
      ? { actionId: 'usage.show', forms: [theme.glyphs.gauge], order: 2 }
      : undefined,
};
