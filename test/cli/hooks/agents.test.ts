// Each stand-in lives through a session in a real pane, reporting only through what was installed for it.

import { expect, test } from 'vitest';
import { drawing } from '../../agents/support/screens.ts';
import { openPane, serverWithAgents } from './support.ts';

const box = serverWithAgents(['codex', 'gemini', 'copilot', 'cursor', 'opencode']);

const CLEAR = '\x1b[2J\x1b[H';
const session = { session_id: 's1', cwd: '/tmp', transcript_path: null };
const bash = { tool_name: 'Bash', tool_input: { command: 'npm test' } };
const asks = (message: string, kind = 'permission') => ['blocked', { kind, message }];

/** A step is an event and its payload, `print` and output, or `press` and a key; then the state that must follow. */
const LIVES = {
  claude: {
    common: session,
    steps: [
      ['SessionStart', { source: 'startup' }, 'idle'],
      ['UserPromptSubmit', { prompt: 'fix it' }, 'working'],
      ['PermissionRequest', bash, ...asks('Bash: npm test')],
      ['PostToolUseFailure', bash, 'working'],
      [
        'PreToolUse',
        { tool_name: 'AskUserQuestion', tool_input: { questions: [{ question: 'Which?' }] } },
        ...asks('Which?', 'question'),
      ],
      ['print', '\x1b]7501;state=idle:app=claude-code\x07', 'idle'],
      ['UserPromptSubmit', { prompt: 'again' }, 'working'],
      ['StopFailure', { error: 'rate_limit' }, 'error', { message: 'rate_limit' }],
      ['UserPromptSubmit', { prompt: 'again' }, 'working'],
      ['Stop', { last_assistant_message: 'Fixed.' }, 'done', { message: 'Fixed.' }],
    ],
  },
  codex: {
    common: session,
    steps: [
      ['SessionStart', { source: 'startup' }, 'idle'],
      ['UserPromptSubmit', { prompt: 'fix it' }, 'working'],
      ['PermissionRequest', bash, ...asks('Bash: npm test')],
      ['PostToolUse', bash, 'working'],
      ['Interrupt', {}, 'idle'],
      ['UserPromptSubmit', { prompt: 'again' }, 'working'],
      ['Stop', { last_assistant_message: 'Fixed.' }, 'done', { message: 'Fixed.' }],
    ],
  },
  gemini: {
    common: session,
    steps: [
      ['SessionStart', { source: 'startup' }, 'idle'],
      ['BeforeAgent', { prompt: 'fix it' }, 'working'],
      ['Notification', { notification_type: 'ToolPermission', message: 'Run npm?' }, ...asks('Run npm?')],
      ['AfterTool', bash, 'working'],
      ['press', 'escape', 'working'],
      ['print', drawing('gemini', 'interrupted'), 'idle'],
      ['BeforeAgent', { prompt: 'again' }, 'working'],
      ['AfterAgent', { prompt_response: 'Fixed.' }, 'done', { message: 'Fixed.' }],
    ],
  },
  copilot: {
    common: { sessionId: 's1', cwd: '/tmp' },
    steps: [
      ['sessionStart', { source: 'new' }, 'idle'],
      ['userPromptSubmitted', { prompt: 'fix it' }, 'working'],
      ['print', drawing('copilot', 'working'), 'working'],
      ['notification', { notification_type: 'permission_prompt', message: 'Run npm?' }, ...asks('Run npm?')],
      ['postToolUse', { toolName: 'bash', toolArgs: '{}' }, 'working'],
      ['errorOccurred', { recoverable: true }, 'working'],
      ['press', 'escape', 'working'],
      ['print', drawing('copilot', 'interrupted'), 'idle'],
      ['userPromptSubmitted', { prompt: 'again' }, 'working'],
      ['errorOccurred', { recoverable: false, error: { message: 'No quota' } }, 'error', { message: 'No quota' }],
      ['userPromptSubmitted', { prompt: 'again' }, 'working'],
      ['agentStop', {}, 'done'],
    ],
  },
  'cursor-agent': {
    provider: 'cursor',
    common: { conversation_id: 's1', workspace_roots: ['/tmp'] },
    steps: [
      ['sessionStart', {}, 'idle'],
      ['beforeSubmitPrompt', { prompt: 'fix it' }, 'working'],
      ['print', `${CLEAR}Run this command?\r\n→ Run (once) (y)\r\n  Skip (esc or n)`, 'blocked'],
      ['print', `${CLEAR}⬡ Running  ctrl+c to stop`, 'working'],
      ['postToolUse', bash, 'working'],
      ['stop', { status: 'aborted' }, 'idle'],
      ['beforeSubmitPrompt', { prompt: 'again' }, 'working'],
      ['stop', { status: 'error' }, 'error'],
      ['beforeSubmitPrompt', { prompt: 'again' }, 'working'],
      ['stop', { status: 'completed' }, 'done'],
    ],
  },
  opencode: {
    common: { sessionID: 's1' },
    steps: [
      ['session.created', { info: { id: 's1' } }, 'idle'],
      ['chat.message', {}, 'working'],
      ['question.asked', { questions: [{ question: 'Which?' }] }, ...asks('Which?', 'question')],
      ['permission.asked', { permission: 'bash', patterns: ['npm test'] }, ...asks('bash: npm test')],
      ['question.replied', {}, 'blocked'],
      ['permission.replied', {}, 'working'],
      ['session.created', { sessionID: 'h', info: { id: 'h', parentID: 's1' } }, 'working'],
      ['session.idle', { sessionID: 'h' }, 'working'],
      ['session.error', { error: { name: 'MessageAbortedError' } }, 'idle'],
      ['session.idle', {}, 'idle'],
      ['session.status', { status: { type: 'busy' } }, 'working'],
      [
        'session.error',
        { error: { name: 'APIError', data: { message: 'No quota' } } },
        'error',
        { message: 'No quota' },
      ],
      ['session.idle', {}, 'error'],
      ['chat.message', {}, 'working'],
      ['session.idle', {}, 'done'],
    ],
  },
  '~/agents/v2/opencode': {
    provider: 'opencode',
    common: { sessionID: 's1' },
    steps: [
      ['session.created', {}, 'idle'],
      ['session.execution.started', { sessionID: 'of another pane' }, 'idle'],
      ['session.execution.started', {}, 'working'],
      ['form.created', { title: 'Which?' }, ...asks('Which?', 'question')],
      ['form.cancelled', {}, 'working'],
      ['session.created', { sessionID: 'h', parentID: 's1' }, 'working'],
      ['permission.asked', { sessionID: 'h' }, 'blocked'],
      ['permission.replied', { sessionID: 'h' }, 'working'],
      ['session.execution.succeeded', { sessionID: 'h' }, 'working'],
      ['session.execution.interrupted', {}, 'idle'],
      ['session.execution.started', {}, 'working'],
      ['navigate', { sessionID: 's2' }, 'working'],
      ['session.execution.succeeded', {}, 'done'],
      ['session.execution.started', {}, 'done'],
    ],
  },
};

test.for(Object.keys(LIVES))('%s starts, works, asks, is interrupted, finishes and is killed', async (program, t) => {
  const { common, steps, provider = program } = LIVES[program];
  const pane = await openPane(t, box);
  const agent = await pane.run(program);
  for (const [index, [event, payload, state, details]] of steps.entries()) {
    if (event === 'print') {
      await agent.print(payload);
    } else if (event === 'press') {
      await pane.press(payload);
    } else {
      const replies = provider === 'opencode' ? [] : [event === 'beforeSubmitPrompt' ? '{"continue":true}' : '{}'];
      expect(await agent.fire(event, { ...common, ...payload })).toEqual(replies);
    }
    await pane.shows(state, { provider, ...details }).catch((cause) => {
      throw new Error(`after step ${index}, ${event}`, { cause });
    });
  }
  process.kill(agent.pid, 'SIGKILL');
  await pane.shows(null);
});

test("Copilot's and Cursor's helpers are listed with their reports", async (t) => {
  const [first, second] = [await openPane(t, box), await openPane(t, box)];
  const copilot = await first.run('copilot');
  await copilot.fire('subagentStart', { sessionId: 's1', agentName: 'explore' });
  await copilot.fire('subagentStop', { sessionId: 's1', agentName: 'explore', response: 'Found.' });
  expect((await first.surface()).helpers).toMatchObject([{ role: 'explore', state: 'completed', summary: 'Found.' }]);

  const cursor = await second.run('cursor-agent');
  await cursor.fire('subagentStop', { subagent_type: 'explore', task: 'a', status: 'completed', summary: 'Found.' });
  await cursor.fire('subagentStop', { subagent_type: 'explore', task: 'b', status: 'error' });
  expect((await second.surface()).helpers).toMatchObject([
    { task: 'a', state: 'completed', summary: 'Found.' },
    { task: 'b', state: 'failed' },
  ]);
});
