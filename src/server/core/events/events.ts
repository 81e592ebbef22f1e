import { StringDecoder } from 'node:string_decoder';
import type { EventBody, EventClass } from '../../../protocol/events.ts';
import { allWorkspaces, type Spot, type State, workspaceTitle } from '../../model/state.ts';
import type { Hub } from '../hub.ts';
import type { Connection } from '../socket/connection.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Terminals } from '../terminals/terminals.ts';
import { Subscription } from './subscription.ts';

const BATCH_MS = 100;
const MAX_CHARACTERS = 4000;

/** Hands over the end of what a terminal has printed, at intervals and when it closes. Returns the way to stop. */
function batchOutput({ feed, hooks }: Terminal, onBatch: (text: string, isCut: boolean) => void): () => void {
  const decoder = new StringDecoder();
  let text = '';
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    // The cut may fall inside a surrogate pair.
    const batch = text.slice(-MAX_CHARACTERS).replace(/^[\udc00-\udfff]/, '');
    const isCut = batch.length < text.length;
    text = '';
    if (batch) onBatch(batch, isCut);
  }

  const stopListening = feed.onText((bytes) => {
    text += decoder.write(bytes);
    if (text.length > 4 * MAX_CHARACTERS) text = text.slice(-2 * MAX_CHARACTERS);
    timer ??= setTimeout(flush, BATCH_MS);
  });
  hooks.on('close', flush);
  return () => {
    clearTimeout(timer);
    stopListening();
    hooks.off('close', flush);
  };
}

type WorkspaceTitles = Map<string, { title: string; customTitle: string | null }>;

function workspaceTitles(state: State): WorkspaceTitles {
  return new Map(
    allWorkspaces(state).map(({ workspace }) => [
      workspace.id,
      { title: workspaceTitle(workspace), customTitle: workspace.customTitle },
    ]),
  );
}

/** Comparing the model with what it was, rather than being told, misses no way to open or close a workspace. */
function* lifecycleEvents(before: WorkspaceTitles, now: WorkspaceTitles): Iterable<EventBody> {
  const event = 'workspace_lifecycle';
  for (const [workspace_id, { title, customTitle }] of now) {
    const old = before.get(workspace_id);
    if (old?.customTitle !== customTitle) yield { event, kind: old ? 'renamed' : 'created', workspace_id, title };
  }
  for (const [workspace_id, { title }] of before) {
    if (!now.has(workspace_id)) yield { event, kind: 'closed', workspace_id, title };
  }
}

const TREE_INTERVAL_MS = 100;

/** The subscriptions, and the sources of their events. A source is watched only while someone wants it. */
export class Events {
  private readonly subscriptions = new Map<Connection, Subscription>();
  /** By surface id, the way to stop following its output. */
  private readonly outputs = new Map<string, () => void>();
  private titles: WorkspaceTitles | undefined;
  private treeTimer: NodeJS.Timeout | undefined;

  constructor(private readonly core: Hub & { terminals: Terminals }) {}

  /** It replaces the connection's last one. */
  subscribe(connection: Connection, classes: EventClass[], spots: Spot[]): Subscription {
    const previous = this.subscriptions.get(connection);
    const followed = classes.includes('output') ? spots : [];
    const surfaceIds = new Set(followed.map(({ surface }) => surface.id));
    const subscription = new Subscription(connection, new Set(classes), surfaceIds, () => this.dropEnded());
    this.subscriptions.set(connection, subscription);
    for (const spot of followed) this.followOutput(spot);
    if (this.wants('workspace_lifecycle')) this.titles ??= workspaceTitles(this.core.state);
    previous?.end();
    this.dropEnded();
    return subscription;
  }

  unsubscribe(connection: Connection): void {
    this.subscriptions.get(connection)?.end();
  }

  /** Sends an event to all who have subscribed to its class. */
  emit(body: EventBody): void {
    const event = { ...body, ts: Date.now() / 1000 };
    for (const subscription of this.subscriptions.values()) {
      const isWanted = body.event !== 'output' || subscription.surfaceIds.has(body.surface_id);
      if (isWanted && subscription.classes.has(body.event)) subscription.send(event);
    }
  }

  /** After a change that may have opened, closed or renamed a workspace. */
  reconcile(): void {
    if (!this.titles) return;
    const before = this.titles;
    this.titles = workspaceTitles(this.core.state);
    for (const event of lifecycleEvents(before, this.titles)) this.emit(event);
  }

  /** After any change to the model. */
  treeChanged(): void {
    if (this.treeTimer || !this.wants('tree')) return;
    this.treeTimer = setTimeout(() => {
      this.treeTimer = undefined;
      this.emit({ event: 'tree' });
    }, TREE_INTERVAL_MS);
  }

  private wants(name: EventClass): boolean {
    for (const { classes } of this.subscriptions.values()) if (classes.has(name)) return true;
    return false;
  }

  private followOutput({ workspace, surface }: Spot): void {
    const terminal = this.core.terminals.get(surface.id);
    if (!terminal || this.outputs.has(surface.id)) return;
    let workspace_id = workspace.id;
    const stop = batchOutput(terminal, (text, isCut) => {
      workspace_id = this.core.find.spotOf(surface.id)?.workspace.id ?? workspace_id;
      this.emit({ event: 'output', workspace_id, surface_id: surface.id, text, ...(isCut && { truncated: true }) });
    });
    this.outputs.set(surface.id, stop);
  }

  private dropEnded(): void {
    for (const [connection, { hasEnded }] of this.subscriptions) if (hasEnded) this.subscriptions.delete(connection);
    const remaining = [...this.subscriptions.values()];
    for (const [id, stop] of this.outputs) {
      if (remaining.some(({ surfaceIds }) => surfaceIds.has(id))) continue;
      stop();
      this.outputs.delete(id);
    }
    if (!this.wants('workspace_lifecycle')) this.titles = undefined;
  }
}
