import { CommandLine } from './command-line.ts';
import { describeFailure } from './errors.ts';
import { printError } from './stdio.ts';

const commandLine = new CommandLine();
commandLine.run(process.argv.slice(2)).catch((error: unknown) => {
  printError(describeFailure(error, commandLine.wantsJson ? 'json' : commandLine.dialect));
  process.exit(1);
});
