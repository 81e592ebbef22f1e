import { openAiLimits } from './openai-limits.ts';
import { countTokens } from './transcripts.ts';

/* The process that does the slow part of reading usage. Its arguments name a job, and it prints the result as JSON. */

const jobs = { openAiLimits, countTokens };

export type ReaderJobs = typeof jobs;

// So that what it started is ended too.
process.on('SIGTERM', () => process.exit(1));

const [name, ...args] = process.argv.slice(2);
const job = jobs[name as keyof ReaderJobs] as (...args: unknown[]) => Promise<unknown>;
void job(...args.map((arg) => JSON.parse(arg))).then((result) =>
  process.stdout.write(JSON.stringify({ result }), () => process.exit()),
);
