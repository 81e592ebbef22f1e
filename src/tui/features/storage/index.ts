import { sizeText } from '../../../base/wording/sizes.ts';
import type { Feature } from '../../core/app.ts';
import { isLowOnSpace, openStorage } from './panel.tsx';
export const storage: Feature = {
  actions: [
    {
      id: 'storage.show',
      title: 'Storage',
      group: 'General',
      keys: ['S'],
      keywords: 'disk space clean caches worktrees',
      run: openStorage,
    },
  ],
  button: ({ state, theme }, place) => {
    if (place !== 'footer') return undefined;
    const { volume } = state.storage;
    const [mark, color] = isLowOnSpace(state) ? ['!', theme.warning] : [theme.glyphs.drive];
    // Like `112G`.
    const free = volume ? [`${mark} ${sizeText(volume.available_bytes).replace(/ (.)B?$/, '$1')}`] : [];
    return { actionId: 'storage.show', forms: [...free, mark, ''], order: 1, color };
  },
};
