import { afterAll, beforeAll, expect, type TestContext } from 'vitest';
import type { SocketClient } from '../../src/client/client.ts';
import { methods, type ParamsOf } from '../../src/protocol/methods/index.ts';
import { Sandbox, type SandboxOptions, which } from '../support/sandbox.ts';

export const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';

/** Calls methods, and holds each result to its declaration: no field missing, none undeclared. */
export class Api {
  constructor(public box: Sandbox) {}

  readonly call: SocketClient['call'] = async (name, params) => {
    const result = await this.box.call(name, params);
    const declared = methods.find((method) => method.name === name).result;
    expect(declared.parse(result), `the result of ${name}`).toEqual(result);
    return result;
  };

  /** Expects the call to fail with that code, and returns the error. */
  async fails(code: string, name: string, params: object = {}) {
    const outcome = await this.box.call(name, params).catch((error) => error);
    expect(outcome, `${name} ${JSON.stringify(params).slice(0, 200)}`).toMatchObject({ code });
    return outcome;
  }

  /** A window that closes with the test. */
  async window(t: TestContext, params: ParamsOf<'window.create'> = {}) {
    const made = await this.call('window.create', params);
    t.onTestFinished(() => this.box.call('window.close', { window_id: made.window_id }).catch(() => {}));
    return made;
  }

  /** A window that runs a shell script, and stays when it ends. */
  script(t: TestContext, script: string, params: ParamsOf<'window.create'> = {}) {
    return this.window(t, { argv: ['sh', '-c', script], remain_on_exit: true, ...params });
  }

  async surface({ surface_id }: { surface_id: string }) {
    const { windows } = await this.call('system.tree', { all_windows: true });
    const panes = windows.flatMap((window) => window.workspaces).flatMap((workspace) => workspace.panes);
    return panes.flatMap((pane) => pane.surfaces).find(({ id }) => id === surface_id);
  }

  /** Waits for the program of a tab that stays, and returns its exit code. */
  async exitCode({ surface_id }: { surface_id: string }) {
    const health = async () =>
      (await this.call('surface.health', { surface_id })).surfaces.find(({ id }) => id === surface_id);
    await expect.poll(health).toMatchObject({ running: false });
    return (await health()).exit_code;
  }

  /** All that a tab's program printed before it ended. */
  async output({ surface_id }: { surface_id: string }) {
    await this.exitCode({ surface_id });
    return (await this.call('surface.read_text', { surface_id, scrollback: true })).text.trimEnd();
  }

  async serverPid() {
    return (await this.call('system.capabilities')).server_pid;
  }
}

/** One server for a whole file. Its window `work` keeps it alive; tests open their own. */
export function sharedServer(options: SandboxOptions = {}): Api {
  const api = new Api(undefined);
  beforeAll(async () => {
    api.box = new Sandbox({ shell: which('sh'), ...options });
    api.box.env.PATH = `${api.box.home}/bin:${api.box.env.PATH}`;
    await api.box.ok('new', '-d', '-s', 'work');
  });
  afterAll(() => api.box.dispose());
  return api;
}
