export type ObjectKind = 'window' | 'workspace' | 'pane' | 'surface';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const REF = /^(window|workspace|pane|surface|tab):\d+$/i;

export const isUuid = (text: string): boolean => UUID.test(text);

/** The kind of object that a ref such as `pane:4` names, or undefined if the text is no ref. */
export function kindOfRef(text: string): ObjectKind | undefined {
  const kind = REF.exec(text)?.[1]?.toLowerCase();
  return (kind === 'tab' ? 'surface' : kind) as ObjectKind | undefined;
}

export function isHandle(kind: ObjectKind, text: string): boolean {
  return isUuid(text) || kindOfRef(text) === kind;
}
