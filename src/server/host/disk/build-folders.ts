/** Folders that a build or an install makes again. */
export const BUILD_FOLDERS: ReadonlySet<string> = new Set(
  `node_modules build dist target .venv venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .next .nuxt .turbo
  .svelte-kit .parcel-cache .gradle .build .dart_tool .zig-cache zig-out _build DerivedData Pods coverage`.split(/\s+/),
);

/** The innermost one that a path is in, with its slash. As git prints it, a folder's own path ends in a slash. */
export function buildFolderOf(path: string): string | undefined {
  const folders = path.split('/').slice(0, -1);
  const index = folders.findLastIndex((name) => BUILD_FOLDERS.has(name));
  return index < 0 ? undefined : `${folders.slice(0, index + 1).join('/')}/`;
}
