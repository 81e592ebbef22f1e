import * as z from 'zod';
import { defineMethod, STAYS_IN_WINDOW } from './define.ts';
import {
  direction,
  inWorkspace,
  launch,
  onPane,
  onSurface,
  paneId,
  splitDirection,
  splitSize,
  surfaceType,
} from './params.ts';
import { allIds, count, flag, listed, pair, paneIds, paneShape, surfaceKind, text, workspaceIds } from './shapes.ts';
import { newSurface } from './surface.ts';

const size = { width: count, height: count };

export const paneMethods = [
  defineMethod({
    name: 'pane.list',
    description: "List a workspace's panes, with their places and sizes in cells.",
    effect: 'read',
    params: inWorkspace,
    result: () => ({
      ...workspaceIds,
      container_frame: z.object(size),
      panes: z.array(
        paneShape.extend({ columns: count, rows: count, frame: z.object({ x: count, y: count, ...size }) }),
      ),
    }),
  }),
  defineMethod({
    name: 'pane.surfaces',
    description: "List a pane's tabs.",
    effect: 'read',
    params: onPane,
    result: () => ({
      ...paneIds,
      surfaces: z.array(z.object({ ...listed, title: text, type: surfaceKind, selected: flag })),
    }),
  }),
  defineMethod({
    name: 'pane.focus',
    description: `Focus this pane, and select its workspace. ${STAYS_IN_WINDOW}`,
    effect: 'focus',
    params: { pane_id: paneId },
    result: paneIds,
  }),
  defineMethod({
    name: 'pane.last',
    description: 'Focus the pane of a workspace that had focus before.',
    effect: 'focus',
    params: inWorkspace,
    result: allIds,
  }),
  defineMethod({
    name: 'pane.create',
    description: 'Split a pane and open a terminal in the new half. Focus stays.',
    effect: 'write',
    params: { direction: splitDirection, type: surfaceType, ...onPane, size: splitSize, ...launch },
    result: newSurface,
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'pane.resize',
    description: 'Grow a pane by pushing one of its borders outward.',
    effect: 'write',
    params: () => ({
      direction: direction.describe('The border to push'),
      amount: z.int().min(1).default(1).describe('Cells'),
      ...onPane,
    }),
    result: () => ({
      ...paneIds,
      split_id: text,
      direction,
      amount: count,
      old_divider_position: z.number(),
      new_divider_position: z.number(),
    }),
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'pane.zoom',
    description: 'Let the focused pane fill its workspace, or undo that.',
    effect: 'write',
    params: () => ({ ...onPane, zoomed: z.boolean().optional().describe('Default: toggle') }),
    result: { ...paneIds, zoomed: flag },
  }),
  defineMethod({
    name: 'pane.swap',
    description: 'Trade the selected tabs of two panes in one workspace.',
    effect: 'write',
    params: { pane_id: paneId, target_pane_id: paneId },
    result: { ...paneIds, ...pair('target_pane'), ...pair('source_surface'), ...pair('target_surface') },
  }),
  defineMethod({
    name: 'pane.break',
    description: 'Move a tab to a new workspace, in the background.',
    effect: 'write',
    params: onSurface,
    result: allIds,
    tool: { target: 'explicit' },
  }),
  defineMethod({
    name: 'pane.join',
    description: 'Move a tab into another pane.',
    effect: 'write',
    params: { target_pane_id: paneId, ...onSurface },
    result: allIds,
    tool: { target: 'explicit' },
  }),
] as const;
