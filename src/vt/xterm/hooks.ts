import type { Core, Hook } from './internals.ts';

/** A hook from xterm's public parser that throws loses its own sequence, and not the rest of the output. */
export function guardHooks({ _inputHandler: handler }: Core, onError: (error: unknown) => void): void {
  for (const name of [
    'registerCsiHandler',
    'registerEscHandler',
    'registerOscHandler',
    'registerDcsHandler',
  ] as const) {
    const register = handler[name].bind(handler);
    handler[name] = (id, hook: Hook) =>
      register(id, (...args) => {
        try {
          return hook(...args);
        } catch (error) {
          onError(error);
          return false;
        }
      });
  }
}
