require('../../dist/tmux.cjs').runShim(process.argv.slice(2));
