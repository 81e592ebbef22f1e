export const code = (text: string): string => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);

/** Help texts are plain, and may hold what markdown would read as marks. */
export const plain = (text: string): string => text.replace(/[\\*<]/g, '\\$&');

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
