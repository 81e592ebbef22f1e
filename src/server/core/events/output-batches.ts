import { StringDecoder } from 'node:string_decoder';
import type { Terminal } from '../terminals/terminal.ts';

const BATCH_MS = 100;
const MAX_CHARACTERS = 4000;

/** Hands over the end of what a terminal has printed, at intervals and when it closes. Returns the way to stop. */
export function batchOutput({ feed, hooks }: Terminal, onBatch: (text: string, isCut: boolean) => void): () => void {
  const decoder = new StringDecoder();
  let text = '';
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    // The cut may fall inside a surrogate pair.
    const batch = text.slice(-MAX_CHARACTERS).replace(/^[\udc00-\udfff]/, '');
    const isCut = batch.length < text.length;
    text = '';
    if (batch) onBatch(batch, isCut);
  }

  const stopListening = feed.onText((bytes) => {
    text += decoder.write(bytes);
    if (text.length > 4 * MAX_CHARACTERS) text = text.slice(-2 * MAX_CHARACTERS);
    timer ??= setTimeout(flush, BATCH_MS);
  });
  hooks.on('close', flush);
  return () => {
    clearTimeout(timer);
    stopListening();
    hooks.off('close', flush);
  };
}
