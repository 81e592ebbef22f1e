/** Says where the rest of a removed worktree is. */
export const whereKept = (path: string): string => `What git cannot bring back is kept for seven days in ${path}`;
