import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from './support/sandbox.ts';

const page = readFileSync(join(ROOT, 'docs/reference/scripting.md'), 'utf8');

/** The page's examples in one language, and the output that their comments promise. */
function examples(language: string, comment: string) {
  const blocks = page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'));
  const code = [...blocks].map(([, block]) => block).join('');
  const promised = code.split('\n').filter((line) => line.startsWith(comment));
  expect(promised).not.toEqual([]);
  return { code, output: promised.map((line) => `${line.slice(comment.length)}\n`).join('') };
}

test('the examples of the scripting guide print what it says', async (t) => {
  const box = sandbox(t);
  await box.start();
  const shell = examples('sh', '# ');
  const ran = await box.exec('sh', ['-ec', shell.code]);
  expect({ ...ran, stdout: ran.stdout.replace(/^OK .*\n/gm, '') }).toEqual({
    code: 0,
    stderr: '',
    stdout: shell.output,
  });

  mkdirSync(join(box.home, 'node_modules'));
  symlinkSync(ROOT, join(box.home, 'node_modules/programa'));
  const script = examples('js', '// ');
  const result = await box.exec('node', [box.write('example.mjs', script.code)]);
  expect(result).toEqual({ code: 0, stderr: '', stdout: script.output });
});
