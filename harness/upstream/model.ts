// An OpenAI-style chat endpoint whose answer is chosen by the last keyword in the user's prompt.
// A line `CALL_TOOL NAME JSON` outranks the keywords, and calls that tool with those arguments.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

interface ChatRequest {
  messages?: { role?: string; content?: string | { text?: string }[] | null }[];
  stream?: boolean;
}

interface Script {
  deltas: object[];
  /** Absent if the answer never ends. */
  finish?: 'stop' | 'tool_calls';
}

export interface Model {
  url: string;
  close(): void;
}

const KEYWORDS = /(?:SAY_HELLO|HANG|WRITE_FILE|MODEL_FAIL)\b/g;
// Only on the keyword's line, since the daemon lists the workspace's files before the prompt.
const FILE_NAME = /\b[\da-f-]{36}\.txt\b(?=.*WRITE_FILE)/;
const TOOL_CALL = /CALL_TOOL (\S+) (.+)/;

function promptOf({ messages = [] }: ChatRequest): string {
  const { role, content } = messages.at(-1) ?? {};
  if (role !== 'user' || !content) return '';
  return typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
}

function scriptFor(keyword: string | undefined, prompt: string, workspace: string): Script {
  const opening = { role: 'assistant', content: 'Hello, ' };
  if (keyword === 'HANG') return { deltas: [opening] };
  if (keyword !== 'WRITE_FILE') return { deltas: [opening, { content: 'world.' }], finish: 'stop' };
  const input = { file_path: join(workspace, FILE_NAME.exec(prompt)?.[0] ?? `${randomUUID()}.txt`), content: 'hi\n' };
  return callTool('write_file', JSON.stringify(input));
}

function callTool(name: string, input: string): Script {
  const call = { index: 0, id: `call_${randomUUID()}`, type: 'function', function: { name, arguments: input } };
  return { deltas: [{ role: 'assistant', tool_calls: [call] }], finish: 'tool_calls' };
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(body));
}

function play(response: ServerResponse, { deltas, finish }: Script): void {
  const frame = (choice: object): string =>
    `data: ${JSON.stringify({ id: 'chat', model: 'scripted', choices: [{ index: 0, ...choice }] })}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const delta of deltas) response.write(frame({ delta, finish_reason: null }));
  if (finish) response.end(`${frame({ delta: {}, finish_reason: finish })}data: [DONE]\n\n`);
}

function answer(request: ChatRequest, response: ServerResponse, workspace: string): void {
  const prompt = promptOf(request);
  const [, tool, input = ''] = TOOL_CALL.exec(prompt) ?? [];
  const keyword = tool ? undefined : prompt.match(KEYWORDS)?.at(-1);
  if (keyword === 'MODEL_FAIL') {
    sendJson(response, 400, { error: { message: 'scripted model failure' } });
  } else if (request.stream) {
    play(response, tool ? callTool(tool, input) : scriptFor(keyword, prompt, workspace));
  } else {
    const message = { role: 'assistant', content: 'ok' };
    sendJson(response, 200, { id: 'chat', choices: [{ index: 0, message, finish_reason: 'stop' }] });
  }
}

/** Serves the model on loopback. The files that it asks to write are in `workspace`. */
export async function startModel(workspace: string): Promise<Model> {
  const server = createServer((request, response) => {
    json(request)
      .then((body) => answer(body as ChatRequest, response, workspace))
      .catch((error: unknown) => sendJson(response, 400, { error: { message: String(error) } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
