import { createContext, useContext } from 'react';
import type { App } from './app.ts';
import { type Theme, themeFor } from './theme.ts';

export const AppContext = createContext<App | undefined>(undefined);
export const ThemeContext = createContext<Theme>(
  themeFor({ appearance: 'dark', colors: 'true', ascii: false, host: {} }),
);

/** For acting, in handlers. What a component draws must come from its props, or it will not be drawn again. */
export const useApp = (): App => useContext(AppContext) as App;

export const useTheme = (): Theme => useContext(ThemeContext);
