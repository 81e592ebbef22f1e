const MAX_COPY_BYTES = 1024 * 1024;

/** What an OSC 52 sequence copies, as well-formed base64. A request to read or clear the clipboard copies nothing. */
export function copiedBy(data: string): string | undefined {
  const encoded = /^[a-z\d]*;([A-Za-z\d+/]+)={0,2}$/.exec(data)?.[1];
  if (!encoded || encoded.length % 4 === 1) return undefined;
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.length <= MAX_COPY_BYTES ? bytes.toString('base64') : undefined;
}
