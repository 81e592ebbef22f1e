import { createContext, useContext } from 'react';
import type { Size } from '../../base/geometry.ts';
import type { App } from './app.ts';
import { type Theme, themeFor } from './theme.ts';

export const AppContext = createContext<App | undefined>(undefined);
export const ThemeContext = createContext<Theme>(
  themeFor({ appearance: 'dark', colors: 'true', ascii: false, host: {} }),
);

/** The region's width, and the most rows that it could have. */
export const RoomContext = createContext<Size>({ width: 80, height: 24 });

/** For acting, in handlers. What a component draws must come from its props, or it will not be drawn again. */
export const useApp = (): App => useContext(AppContext) as App;

export const useTheme = (): Theme => useContext(ThemeContext);
