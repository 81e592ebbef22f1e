// A scripted stand-in for a coding agent. It has an input box, and does what its test tells it over a socket.
const { spawn } = require('node:child_process');
const { connect } = require('node:net');
const { createInterface } = require('node:readline');

/** As real agents do, it takes an Enter this soon after other input for part of a paste. */
const PASTE_MS = 120;

const test = connect(process.env.STAND_IN_SOCKET).on('close', () => process.exit());
const tell = (message) => test.write(`${JSON.stringify(message)}\n`);
const script = { onSubmit: '', dialogOnPaste: '', inDialog: false, printsPrompt: true };
let draft = '';
let inPaste = false;
let lastInputAt = 0;

function take(key, at, print) {
  const isLate = at - lastInputAt >= PASTE_MS;
  lastInputAt = at;
  if (script.inDialog) {
    tell({ dialogKey: key });
    if (script.afterDialog) print(script.afterDialog);
    script.inDialog = !script.afterDialog;
  } else if (key === '\x1b[200~') inPaste = true;
  else if (key === '\x1b[201~') {
    inPaste = false;
    script.inDialog = script.dialogOnPaste !== '';
    print(script.dialogOnPaste);
    script.dialogOnPaste = '';
  } else if (key === '\r' && script.onFirstEnter) {
    print(script.onFirstEnter);
    script.onFirstEnter = '';
    lastInputAt = 0;
  } else if (key === '\r' && !inPaste && isLate) {
    tell({ submitted: draft });
    draft = '';
    print(script.printsPrompt ? `\r\n${script.onSubmit}❯ ` : script.onSubmit);
  } else if (key === '\x15') {
    draft = '';
    print('\r\x1b[K❯ ');
  } else if (inPaste || key >= ' ') {
    draft += key;
    print(key === '\n' ? '\r\n' : key);
  }
}

const commands = {
  print: ({ text }, done) => process.stdout.write(text, () => done()),
  animate({ frames: [first, ...frames] }, done) {
    process.stdout.write(first);
    if (frames.length > 0) setTimeout(commands.animate, 100, { frames }, done);
    else done();
  },
  set: ({ changes }, done) => done(Object.assign(script, changes)),
  run({ argv, input }, done) {
    const child = spawn(argv[0], argv.slice(1), { stdio: ['pipe', 'pipe', 'ignore'] });
    let output = '';
    child.stdout.on('data', (bytes) => {
      output += bytes;
    });
    child.on('close', () => done(output));
    child.stdin.on('error', () => {}).end(input);
  },
};

process.stdin.setRawMode(true).setEncoding('utf8');
// One time and one answer for each read, so that a stall between two of its keys changes nothing.
process.stdin.on('data', (text) => {
  const at = performance.now();
  const printed = [];
  for (const key of text.match(/\x1b\[[\d;]*[~A-Za-z]|./gsu)) take(key, at, (piece) => printed.push(piece));
  process.stdout.write(printed.join(''));
});
createInterface(test).on('line', (line) => {
  const command = JSON.parse(line);
  commands[command.name](command, (result) => tell({ done: command.id, result }));
});
process.stdout.write('\x1b[?2004h❯ ');
tell({ pid: process.pid });
