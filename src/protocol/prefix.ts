/** In a chord, this word stands for the prefix key. It is apart from the settings, so that using it loads no zod. */
export const PREFIX = 'prefix';
