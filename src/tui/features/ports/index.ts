import { counted } from '../../../base/wording/counted.ts';
import type { Feature } from '../../core/app.ts';
import { gap } from '../../core/components/spans.ts';
import { openPorts } from './ports-panel.tsx';
import { portUrl } from './rows.ts';
export const ports: Feature = {
  actions: [
    {
      id: 'ports.show',
      title: 'Listening ports',
      group: 'Workspaces',
      keys: ['P'],
      keywords: 'dev server localhost stop kill process',
      run: openPorts,
    },
  ],
  button: ({ state, theme, session }, place) => {
    const { count } = state.ports;
    if (count === 0 || place === 'header' || (place === 'bar' && session.host.size.width < 60)) return undefined;
    const [long, short] = [`${theme.glyphs.ports} ${counted(count, 'port')}`, `${theme.glyphs.ports} ${count}`];
    const forms = place === 'bar' ? [short] : [long, short, ''];
    return { actionId: 'ports.show', forms, order: 3, shortensHelp: true };
  },
  rowLine: (row, theme) =>
    row.ports.flatMap((port) => [{ text: `:${port}`, link: portUrl(port), color: theme.accent }, gap()]).slice(0, -1),
};
