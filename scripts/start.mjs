// `npm start`: opens the multiplexer, without the variables that npm adds. Every pane would inherit them.
import './ready.mjs';

delete process.env.COLOR;
delete process.env.NODE;
// npm's own default, which would switch zsh and copy mode to vi keys.
if (process.env.EDITOR === 'vi') delete process.env.EDITOR;
process.chdir(process.env.INIT_CWD ?? '.');

await import('../dist/cli.cjs');
