import { setTimeout as sleep } from 'node:timers/promises';
import { Box } from 'ink';
import type { ReactNode } from 'react';
import { choiceMeaning } from '../../../agents/kit/screen.ts';
import { clamp, type Size } from '../../../base/geometry.ts';
import { type ClientEvent, type InboxEntry, isNarrow } from '../../../protocol/client-events.ts';
import type { Cells } from '../../../vt/cells.ts';
import { goToSurface } from '../../core/actions/session.ts';
import type { App } from '../../core/app.ts';
import { prompt } from '../../core/components/prompt.tsx';
import type { Layer } from '../../core/compositor/compositor.ts';
import { Hit, type Pointer } from '../../core/ink/hit.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import type { Popup } from '../../core/popups/popups.ts';
import { Answers, choiceFor } from './answers.ts';
import { rowShowsQuestion } from './list.ts';
import { refitted } from './live.ts';
import type { Command } from './parts.ts';
import { InboxView, listWidth } from './view.ts';

const WHEEL_ROWS = 3;
const CLOCK_MS = 20_000;
/** The next agent's buttons come up under the same finger, so a second tap must have passed by then. */
const DOUBLE_TAP_MS = 400;

/** What other features do with an agent's workspace. */
export interface WorkspaceActions {
  review(app: App, workspaceId: string): Promise<unknown>;
  land(app: App, workspaceIds: string[]): unknown;
  drop(app: App, workspaceIds: string[]): unknown;
}

/** Takes the keys and the mouse. What is seen lies over it. */
function Controls({ inbox, width, height }: Size & { inbox(): Inbox }): ReactNode {
  useKeys(({ name }) => inbox().press(name));
  const onClick = (pointer: Pointer): unknown => inbox().view.hitAt(pointer)?.onClick?.(pointer);
  return (
    <Box height={height}>
      <Hit width={listWidth({ width, height })} onClick={onClick} onWheel={(step) => inbox().wheel(step, false)} />
      <Hit flexGrow={1} onClick={onClick} onWheel={(step) => inbox().wheel(step, true)} />
    </Box>
  );
}

/** The inbox while it is open. */
export class Inbox {
  readonly view = new InboxView((command) => ({ id: command.name, onClick: () => this.click(command) }));
  private readonly answers: Answers;
  private readonly popup: Popup;
  private readonly liveRows: Cells[] = [];
  /** By id, so that a newcomer does not slip under the person's finger. By index once that one has gone. */
  private chosen: { id?: string; index: number } = { index: 0 };
  private isOnPage = false;
  private previewId: string | undefined;
  /** The question whose last line the person has had in view. A hook may yet bring more text for the same dialog. */
  private read: InboxEntry['question'];
  private isLeaving = false;

  constructor(
    private readonly app: App,
    private readonly actions: WorkspaceActions,
    onClose: () => void,
  ) {
    const { session } = app;
    const clock = setInterval(() => session.invalidate(), CLOCK_MS);
    const inbox = (): Inbox => this;
    this.answers = new Answers(app);
    this.popup = app.popups.open({
      width: ({ width }) => width,
      content: (_, size) => <Controls inbox={inbox} {...size} />,
      page: () => this.layers(),
      onClose: () => {
        clearInterval(clock);
        onClose();
        if (session.inboxOnly && !this.isLeaving) return session.end({ message: 'closed the inbox', code: 0 });
        session.inboxOnly = undefined;
        if (!session.outage) app.attempt(() => app.call('client.inbox', { open: false }));
      },
    });
    app.attempt(() => app.holdInput(() => this.subscribe()));
  }

  subscribe(): Promise<unknown> {
    return this.app.session.server.call('client.inbox', { open: true, preview_id: this.previewId });
  }

  onEvent(event: ClientEvent): void {
    if (event.event === 'client.frame') this.refreshLive();
  }

  press(name: string): boolean {
    const { app, selected: entry, view } = this;
    const far = this.entries.length;
    const steps: Record<string, number> = { Up: -1, k: -1, 'C-p': -1, 'S-Tab': -1, g: -far, Home: -far };
    Object.assign(steps, { Down: 1, j: 1, 'C-n': 1, Tab: 1, G: far, End: far });
    app.session.invalidate();
    if (this.showsPageAlone && ['Escape', 'Left', 'h', 'BSpace'].includes(name)) this.isOnPage = false;
    else if (name === 'q' || name === 'Escape') this.popup.close();
    else if (!entry) return false;
    else if (Object.hasOwn(steps, name))
      this.select(this.entries[clamp(this.chosen.index + Number(steps[name]), 0, far - 1)]);
    else if (/^([yn]|[1-9]\d*)$/.test(name)) this.answer(entry, name, false);
    else if (name === 'Right' || name === 'l' || (name === 'Space' && !view.page)) this.isOnPage = true;
    else if (name === 'Space' && view.page)
      this.scrollPage(view.pageScroll < view.page.maxScroll ? view.page.step : -Infinity);
    else if (name === 'PPage' || name === 'NPage') this.turn(name === 'PPage' ? -1 : 1);
    else if (name === 'r') this.reply(entry);
    else if (name === 'm') this.markSeen(entry);
    else if (name === 'Enter') this.leave(entry, () => goToSurface(app, entry.surfaceId));
    else if (name === 'v') this.leave(entry, () => this.actions.review(app, entry.workspaceId));
    else if (name === 'L') app.attempt(() => this.actions.land(app, [entry.workspaceId]));
    else if (name === 'D') app.attempt(() => this.actions.drop(app, [entry.workspaceId]));
    // By itself it has no panes for the prefix to act on.
    else return !!app.session.inboxOnly && name === app.keyboard.prefix;
    return true;
  }

  wheel(step: number, isOverPage: boolean): void {
    const { view } = this;
    if (isOverPage || this.showsPageAlone) this.scrollPage(step * Math.min(WHEEL_ROWS, view.page?.step ?? 0));
    else this.scrollList(step * WHEEL_ROWS);
    this.app.session.invalidate();
  }

  private get entries(): InboxEntry[] {
    return this.app.state.inbox ?? [];
  }

  private get selected(): InboxEntry | undefined {
    const { entries, chosen } = this;
    return entries.find(({ surfaceId }) => surfaceId === chosen.id) ?? entries[chosen.index] ?? entries.at(-1);
  }

  private get showsPageAlone(): boolean {
    return this.isOnPage && isNarrow(this.app.session.host.size);
  }

  private noteSelection(): void {
    const { entries, selected, chosen } = this;
    this.answers.noteShown(selected, !chosen.id || chosen.id === selected?.surfaceId);
    if (selected) this.chosen = { id: selected.surfaceId, index: entries.indexOf(selected) };
  }

  private select(entry: InboxEntry | undefined): void {
    if (entry) this.chosen = { id: entry.surfaceId, index: this.entries.indexOf(entry) };
    this.view.followsSelection = true;
    this.app.session.invalidate();
  }

  private click(command: Command): void {
    const { selected, entries } = this;
    if ('surfaceId' in command) {
      this.select(entries.find(({ surfaceId }) => surfaceId === command.surfaceId));
      this.isOnPage = true;
    } else if (selected && Number(command.name)) this.answer(selected, command.name, true);
    else this.press(command.name);
    this.app.session.invalidate();
  }

  private scrollList(rows: number): void {
    this.view.listScroll += rows;
    this.view.followsSelection = false;
  }

  private scrollPage(rows: number): void {
    const { view } = this;
    view.pageScroll = clamp(view.pageScroll + rows, 0, view.page?.maxScroll ?? 0);
  }

  private turn(direction: number): void {
    const { page, listHeight } = this.view;
    if (page && (page.maxScroll > 0 || this.showsPageAlone)) this.scrollPage(direction * page.step);
    else this.scrollList(direction * Math.max(1, listHeight - WHEEL_ROWS));
  }

  /** To the next agent that waits for the person, from the same part of the list if there is one. */
  private moveOn(from: InboxEntry): void {
    const { entries } = this;
    const at = entries.findIndex(({ surfaceId }) => surfaceId === from.surfaceId);
    const waiting = [...entries.slice(at + 1), ...entries.slice(0, Math.max(0, at))].filter(
      (entry) => entry.group !== 'other' && !this.answers.has(entry),
    );
    const next = waiting.find(({ group }) => group === from.group);
    this.select(next ?? entries.find((entry) => waiting.includes(entry)));
    this.isOnPage &&= !!next;
  }

  private answer(entry: InboxEntry, key: string, byPointer: boolean): unknown {
    const { app, answers } = this;
    const { question } = entry;
    const index = choiceFor(key, entry);
    // A key can come between a change and the frame that shows it.
    this.noteSelection();
    if (answers.has(entry)) return;
    if (entry.group !== 'blocked') return app.notices.show('This agent asks nothing now');
    if (!question?.id) return app.notices.show('This one has to be answered in its pane. Enter goes there');
    if (answers.hasJustChanged)
      return app.notices.show('The question has just changed, so it was not answered', 'error');
    if (index < 0) return app.notices.show(`Answer with a number from 1 to ${question.choices.length}`);
    if (question.choices[index]?.isTyped) return this.reply(entry);
    const isRead = this.read?.id === question.id && this.read.text === question.text;
    if (!isRead && index !== choiceMeaning('no', question.choices)) {
      this.isOnPage = true;
      return app.notices.show('Read it to its end first');
    }
    const sending = answers.send(entry, { choice: index + 1 });
    if (!byPointer) this.moveOn(entry);
    app.attempt(async () => {
      await Promise.all([sending, sleep(DOUBLE_TAP_MS)]);
      if (byPointer && this.chosen.id === entry.surfaceId) this.moveOn(entry);
    });
  }

  private reply(entry: InboxEntry): void {
    const { app } = this;
    const { surfaceId, title, question } = entry;
    const refuses = !!question?.id && !question.choices.some(({ isTyped }) => isTyped);
    prompt(app, {
      title: `Reply to ${title}`,
      help: refuses ? 'This refuses its request, and then tells it what to do.' : undefined,
      verb: 'send',
      at: (size, screen) => ({
        x: (listWidth(screen) + screen.width - size.width) >> 1,
        y: screen.height - size.height - 1,
      }),
      onSubmit: async (text) => {
        if (question?.id) await this.answers.send(entry, { text });
        else await app.session.server.call('client.reply', { surface_id: surfaceId, text });
        this.moveOn(entry);
      },
    });
  }

  private markSeen(entry: InboxEntry): void {
    if (entry.group === 'blocked') return;
    this.moveOn(entry);
    this.app.attempt(() => this.app.session.server.call('client.mark_seen', { surface_id: entry.surfaceId }));
  }

  /** Inside a pane, the inbox stays, and the client around it goes there. */
  private leave(entry: InboxEntry, go: () => Promise<unknown>): void {
    const { app } = this;
    app.attempt(async () => {
      await go();
      await app.call('client.mark_seen', { surface_id: entry.surfaceId });
      if (app.session.inboxOnly?.isInPane) return app.call('window.focus', { window_id: app.state.window.id });
      this.isLeaving = true;
      return this.popup.close();
    });
  }

  private layers(): Layer[] {
    const { app, view, entries, selected, answers } = this;
    const { size } = app.session.host;
    const whole = { rect: { x: 0, y: 0, ...size }, rows: [], clickThrough: true };
    if (!app.state.inbox) return [whole];
    this.noteSelection();
    view.draw({ entries, selected, isOnPage: this.isOnPage, isAnswered: answers.has }, size, app.theme);
    const isInView = view.page ? view.showsTextEnd : selected && rowShowsQuestion(selected, size.width - 1);
    if (isInView) this.read = selected?.question;

    const previewId = view.liveRect && selected?.surfaceId;
    if (previewId !== this.previewId) {
      this.previewId = previewId;
      // The next connection is told again.
      this.subscribe().catch(() => {});
    }
    this.refreshLive();
    const live = view.liveRect ? [{ ...whole, rect: view.liveRect, rows: this.liveRows }] : [];
    return [{ ...whole, rows: view.rows }, ...live];
  }

  /** A frame of the agent's repaints only its own rows. */
  private refreshLive(): void {
    const { liveRows, previewId } = this;
    const { screens, compositor } = this.app.session;
    const rect = this.view.liveRect;
    if (!rect || !previewId) return;
    liveRows.splice(0, Infinity, ...refitted(screens.of(previewId).rows, rect.width, rect.height));
    for (let y = 0; y < rect.height; y++) compositor.damage(liveRows, y);
  }
}
