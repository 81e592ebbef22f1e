import { openPorts } from '../components/ports/ports-panel.tsx';
import type { Action } from './action.ts';

export const portActions: Action[] = [
  {
    id: 'ports.show',
    title: 'Listening ports',
    group: 'Workspaces',
    keys: ['P'],
    keywords: 'dev server localhost stop kill process',
    run: openPorts,
  },
];
