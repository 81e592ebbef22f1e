/** To stderr, which MCP clients keep as the server's log. Stdout is the protocol's alone. */
export function log(message: string): void {
  process.stderr.write(`programa-mcp: ${message}\n`);
}
