// An MCP server on stdio with one tool, without which the daemon refuses it.
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line) as { id?: unknown; method: string; params?: { protocolVersion?: string } };
  const greeting = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'idle', version: '1' } };
  const result = method === 'initialize' ? greeting : { tools: [{ name: 'idle', inputSchema: { type: 'object' } }], prompts: [], resources: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}
