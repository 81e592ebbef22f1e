import { expect, type TestContext } from 'vitest';
import { PROMPT } from '../../../support/sandbox.ts';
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
