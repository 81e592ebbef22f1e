import { BOLD, type Style } from '../../../vt/style.ts';
import { styleOf } from '../../core/cells/styles.ts';
import type { FileImages } from '../../core/images/file-images.ts';
import type { Theme } from '../../core/theme.ts';

type Part = 'muted' | 'faint' | 'accent' | 'heading' | 'strong' | 'success' | 'danger' | 'warning' | 'selection';

/** The theme as styles of cells. They are yet to pass through its `restyle`. */
export type Look = Record<Part | 'inlineCode' | 'code' | 'codeLabel', Style> & { theme: Theme; images?: FileImages };

export const lookOf = (theme: Theme): Look => ({
  theme,
  muted: styleOf(theme.muted),
  faint: styleOf(theme.faint),
  accent: styleOf(theme.accent),
  heading: styleOf(theme.accent, undefined, BOLD),
  strong: styleOf(undefined, undefined, BOLD),
  success: styleOf(theme.success),
  danger: styleOf(theme.danger),
  warning: styleOf(theme.warning, undefined, BOLD),
  selection: styleOf(undefined, theme.blends ? theme.fade(theme.accent, 0.6) : theme.selection),
  inlineCode: styleOf(theme.warning, theme.hover),
  code: styleOf(undefined, theme.panel),
  codeLabel: styleOf(theme.muted, theme.panel),
});
