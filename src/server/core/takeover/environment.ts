/*
 * The server's environment is that of new panes, and must come through the standby whole. But `sh` drops names that it
 * cannot use, as those of bash's exported functions, and its own variables replace any of the same name.
 */

const PREFIX = 'PROGRAMA_KEPT_';
const IS_SAFE = /^[A-Z_][A-Z\d_]*$/;

/** With a copy of each variable that is at risk, under a name that is not. */
export function environmentForStandby(): NodeJS.ProcessEnv {
  const atRisk = Object.entries(process.env).filter(([name]) => !IS_SAFE.test(name));
  const copies = atRisk.map(([name, value]) => [PREFIX + Buffer.from(name).toString('hex'), value]);
  return { ...process.env, ...Object.fromEntries(copies) };
}

export function recoverEnvironment(): void {
  for (const [name, value] of Object.entries(process.env)) {
    if (!name.startsWith(PREFIX)) continue;
    process.env[Buffer.from(name.slice(PREFIX.length), 'hex').toString()] = value;
    delete process.env[name];
  }
}
