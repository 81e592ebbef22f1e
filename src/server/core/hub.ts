import type { EventEmitter } from 'node:events';
import type { ClientState, PanePreview, TabView, WorkspaceView } from '../../protocol/client-events.ts';
import type { SurfaceShape, TreeSurfaceShape, WorkspaceShape } from '../../protocol/methods/shapes.ts';
import type { Log } from '../host/log.ts';
import type { Finder } from '../model/find.ts';
import type { Spot, State, Surface, TerminalSurface, Window, Workspace } from '../model/state.ts';
import type { SettingsStore } from './settings/store.ts';

/** The moments at which a feature can act. */
export interface Hooks {
  /** The server has its socket and its settings. */
  started: [];
  /** The model has changed. Listeners may change it further, before terminals and clients follow it. */
  edited: [];
  /** The terminals match the model again. */
  settled: [];
  /** Something has changed that clients are told of. */
  published: [];
  /** Saved windows are about to get new shells. The argument holds only those windows. */
  restoring: [State];
  /** One of their terminals has its new shell. */
  restored: [Spot<TerminalSurface>];
  /** Saved windows have been added to the model, by a restore or a takeover. */
  loaded: [];
  /** This server has taken over running programs, and has begun to read them. */
  resumed: [];
  /** A caller has read what was last found out about a workspace, and may ask again. */
  reportsRead: [];
  stopping: [];
}

/** Lets features add their fields to something that the core describes. */
export class Fields<Subject, Shape extends object> {
  private readonly sources: ((subject: Subject) => Partial<Shape> | false)[] = [];

  add(source: (subject: Subject) => Partial<Shape> | false): void {
    this.sources.push(source);
  }

  /** `own` has the core's fields. */
  complete(subject: Subject, own: Partial<Shape>): Shape {
    for (const source of this.sources) Object.assign(own, source(subject));
    return own as Shape;
  }
}

export class Descriptions {
  /* For attached clients. */
  readonly clientState = new Fields<Window, ClientState>();
  readonly row = new Fields<Workspace, WorkspaceView>();
  readonly tab = new Fields<Surface, TabView>();
  readonly preview = new Fields<Surface, PanePreview>();
  /* For the results of methods. */
  readonly workspace = new Fields<Workspace, WorkspaceShape>();
  readonly surface = new Fields<Surface, SurfaceShape>();
  readonly treeSurface = new Fields<Spot, TreeSurfaceShape>();
}

/** What every part of the core may use. A part that needs more names those parts too, so none has to import `Core`. */
export interface Hub {
  readonly socketPath: string;
  readonly log: Log;
  readonly state: State;
  readonly find: Finder;
  readonly settings: SettingsStore;
  readonly hooks: EventEmitter<Hooks>;
  readonly fields: Descriptions;
  settle(): void;
  publish(): void;
}
