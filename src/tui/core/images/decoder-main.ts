import { jobs } from './decode.ts';
import type { Reply, Request } from './jobs.ts';

/* The decoder's process. It takes one request at a time, and ends with its client. */

const reply = (message: Reply): unknown => process.send?.(message);

process.on('message', (request: Request) => {
  const result = request.name === 'render' ? jobs.render(...request.args) : jobs.sixel(...request.args);
  result.then(
    (value) => reply({ result: value }),
    (error: unknown) => reply({ error: String(error) }),
  );
});
process.on('disconnect', () => process.exit());
