import { expect, type TestContext } from 'vitest';
import { PROMPT, type Sandbox } from '../../../support/sandbox.ts';
import { StandIn } from '../../../support/stand-in.ts';
import type { Api } from '../../support.ts';

/** A shell in a window of its own, and ways to ask about its agent. */
export async function shellPane(api: Api, t: TestContext) {
  const { surface_id, workspace_id, window_id } = await api.window(t);
  const target = { surface_id };
  await api.box.waitForText(target, PROMPT);
  const surface = () => api.surface(target);
  return {
    ...{ target, surface_id, workspace_id, window_id, surface },
    workspace: async () => (await api.call('workspace.list', { window_id })).workspaces[0],
    notifications: async () => (await api.call('notification.list', { workspace_id })).notifications,
    type: (text: string) => api.call('surface.send_text', { ...target, text }),
    key: (key: string) => api.call('surface.send_key', { ...target, key }),
    reaches: (agent_state: string | null, agent_state_source?: string) =>
      expect.poll(surface).toMatchObject({ agent_state, ...(agent_state_source && { agent_state_source }) }),
  };
}

/** The same, with a stand-in running in it. */
export async function agentPane(api: Api, t: TestContext, path = 'claude', provider = path) {
  const pane = await shellPane(api, t);
  const agent = new StandIn(api.box, path);
  await pane.type(`${agent.command}\n`);
  await agent.started();
  let count = 0;
  return {
    ...pane,
    agent,
    hook: (event, fields = {}) =>
      api.call('hook.report', { ...pane.target, provider, pid: agent.pid, event, ...fields }),
    /** Prints, and waits until the server has read it. */
    async print(text: string) {
      await agent.print(`${text}\x1b]2;read ${++count}\x07`);
      await expect.poll(pane.surface).toMatchObject({ title: `read ${count}` });
    },
  };
}

/** A program that asks for a yes or a no. Returns the params of a yes. */
export async function askingProgram(box: Sandbox, target: { window_id: string }) {
  const argv = ['sh', '-c', 'printf "Go on? [y/N] "; exec cat'];
  const { surface_id } = await box.call('workspace.create', { ...target, argv });
  await box.waitForText({ surface_id }, 'Go on?');
  await box.call('agent.needs_input', { surface_id });
  const { question_id } = (await box.call('agent.list')).agents.find((each) => each.surface_id === surface_id);
  return { surface_id, question_id, choice: 'yes' as const };
}

const RULE = '─'.repeat(40);

/** Screens that read as Claude Code's. */
export const claudeShows = {
  permission: (command: string) =>
    [
      ...[RULE, ' Bash command', ' Run a command', '', '╌'.repeat(40), ` ${command.replaceAll('\n', '\n ')}`],
      ...['╌'.repeat(40), '', ' Do you want to proceed?', ' ❯ 1. Yes', "   2. Yes, and don't ask again", '   3. No'],
      ...['', ' tab to amend · esc to cancel'],
    ].join('\n'),
  box: (reply: string) => `● ${reply}\n\n${RULE}\n❯ \n${RULE}\x1b[A\x1b[3G`,
};

/** A stand-in for Claude Code that asks to run a command, by its hook and on its screen. */
export async function asksToRun(pane: Awaited<ReturnType<typeof agentPane>>, command: string): Promise<void> {
  await pane.agent.set({
    inDialog: true,
    afterDialog: `\x1b[H\x1b[2J${claudeShows.box('Ran it').replaceAll('\n', '\r\n')}`,
  });
  await pane.agent.show(claudeShows.permission(command));
  await pane.print('');
  await pane.hook('blocked', { kind: 'permission', text: `Bash: ${command}` });
}
