import { numberAt, textAt, valueAt } from '../../../base/files/json-value.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { LimitWindow, ProviderLimits } from '../../../protocol/methods/usage.ts';
import { RELEASE } from '../../../protocol/release.ts';
import { type AppServer, withAppServer } from './codex-app-server.ts';
import { limitWindow } from './tokens.ts';

const DAY_MINUTES = 1440;
const MAX_ERROR_LENGTH = 200;
const NOTHING: ProviderLimits = { provider: 'openai', plan: null, credits: null, windows: [], error: null };

function labelFor(minutes = 0): string {
  if (minutes < DAY_MINUTES) return 'Current window';
  const days = Math.round(minutes / DAY_MINUTES);
  return { 1: 'Daily', 7: 'Weekly', 30: 'Monthly' }[days] ?? `${days} days`;
}

function windowsIn(limits: unknown): LimitWindow[] {
  return ['primary', 'secondary']
    .flatMap((key) => {
      const [used, minutes, resetsAt] = ['usedPercent', 'windowDurationMins', 'resetsAt'].map((name) =>
        numberAt(limits, key, name),
      );
      return limitWindow(labelFor(minutes), { used, minutes, resetsAt });
    })
    .sort((a, b) => (a.window_minutes ?? 0) - (b.window_minutes ?? 0));
}

function creditsIn(limits: unknown): string | null {
  if (valueAt(limits, 'credits', 'unlimited') === true) return 'unlimited';
  const balance = numberAt(limits, 'credits', 'balance');
  if (valueAt(limits, 'credits', 'hasCredits') === false || balance === undefined) return null;
  return String(Math.round(balance * 100) / 100);
}

async function ask({ request, notify }: AppServer): Promise<ProviderLimits | undefined> {
  await request('initialize', { clientInfo: { name: 'programa', version: RELEASE } });
  notify('initialized');
  const account = valueAt(await request('account/read', { refreshToken: false }), 'account');
  if (!account) return undefined;
  if (textAt(account, 'type') === 'apiKey') return { ...NOTHING, plan: 'API key' };
  const answer = await request('account/rateLimits/read');
  const limits = valueAt(answer, 'rateLimits') ?? valueAt(answer, 'rateLimitsByLimitId', 'codex');
  const plan = textAt(limits, 'planType') ?? textAt(account, 'planType') ?? null;
  return { ...NOTHING, plan, credits: creditsIn(limits), windows: windowsIn(limits) };
}

/** Undefined if Codex is signed out. */
export function openAiLimits(codex: string): Promise<ProviderLimits | undefined> {
  return withAppServer(codex, ask).catch((error: unknown) => {
    const withoutEmail = messageOf(error)
      .slice(0, MAX_ERROR_LENGTH)
      .replace(/\S+@\S*/g, 'your account');
    return { ...NOTHING, error: withoutEmail };
  });
}
