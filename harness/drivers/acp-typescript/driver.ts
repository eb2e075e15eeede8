// Speaks the driver protocol for @agentclientprotocol/sdk. It only relays: what the SDK gets wrong must reach the harness as it is.
import { createInterface } from 'node:readline';
import * as acp from '@agentclientprotocol/sdk';
import { createHttpStream } from '@agentclientprotocol/sdk/experimental/http-client';
import { createWebSocketStream } from '@agentclientprotocol/sdk/experimental/ws-client';
import { WebSocket } from 'ws';

type Handle = { transport: string };
type Create = Handle & { type: 'acp-http' | 'acp-ws'; baseUrl: string; token?: string };
type Callback = { method: string; params: unknown; request?: string };
type Handler = { owner: Subject; resolve: (result: acp.RequestPermissionResponse) => void; reject: (error: Error) => void };

/** The driver's own failure, as opposed to something that the SDK threw. */
class DriverError extends Error {}

const { session, ...connectionMethods } = acp.methods.agent;
const { update, requestPermission } = acp.methods.client.session;

const subjects = new Map<string, Subject>();
const handlers = new Map<string, Handler>();
let handlersMade = 0;

function openStream({ type, baseUrl, token }: Create): acp.Stream {
  const url = `${baseUrl}/acp`;
  const headers = token === undefined ? undefined : { Authorization: `Bearer ${token}` };
  // The SDK asks for `ws` in Node, whose own WebSocket sends no headers.
  return type === 'acp-ws' ? createWebSocketStream(url.replace(/^http/, 'ws'), { headers, WebSocket }) : createHttpStream(url, { headers });
}

/** One client, and the callbacks that it has made. */
class Subject {
  heard = 0;
  connection?: acp.ClientConnection;
  readonly #endpoint: Create;
  readonly #unread: Callback[] = [];
  #wake = () => {};

  constructor(endpoint: Create) {
    this.#endpoint = endpoint;
  }

  connect(): acp.ClientConnection {
    if (this.connection) return this.connection;
    this.connection = acp
      .client()
      .onNotification(update, ({ params }) => this.#hear({ method: update, params }))
      .onRequest(requestPermission, ({ params }) => this.#ask(params))
      .connect(openStream(this.#endpoint));
    void this.connection.closed.then(() => this.#wake());
    return this.connection;
  }

  async next(): Promise<Callback | { closed: true }> {
    if (this.#unread.length === 0 && !this.connection?.signal.aborted) await new Promise<void>((wake) => (this.#wake = wake));
    return this.#unread.shift() ?? { closed: true };
  }

  #hear(callback: Callback): void {
    this.heard += 1;
    this.#unread.push(callback);
    this.#wake();
  }

  #ask(params: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    return new Promise((resolve, reject) => {
      const request = `r${++handlersMade}`;
      handlers.set(request, { owner: this, resolve, reject });
      this.#hear({ method: requestPermission, params, request });
    });
  }
}

function known<T>(map: Map<string, T>, handle: string): T {
  const value = map.get(handle);
  if (value === undefined) throw new DriverError(`unknown handle ${handle}`);
  return value;
}

const methods = {
  hello: () => ({
    version: 1,
    name: '@agentclientprotocol/sdk',
    transports: ['acp-http', 'acp-ws'],
    operations: [...Object.values(connectionMethods), ...Object.values(session), '_*', update, requestPermission, 'closed'],
    echo: true,
  }),

  echo: ({ value }: { value: unknown }) => ({ value }),

  create(params: Create) {
    subjects.set(params.transport, new Subject(params));
  },

  async call({ transport, method, params }: Handle & { method: string; params: unknown }) {
    const subject = known(subjects, transport);
    const { agent } = subject.connect();
    try {
      const result = await (method === session.cancel ? agent.notify(method, params) : agent.request(method, params));
      return { result: result ?? null, heard: subject.heard };
    } catch (thrown) {
      if (!(thrown instanceof acp.RequestError)) throw thrown;
      return { error: thrown.toErrorResponse(), heard: subject.heard };
    }
  },

  incoming: ({ transport }: Handle) => known(subjects, transport).next(),

  respond({ request, result }: { request: string; result?: acp.RequestPermissionResponse }) {
    const handler = known(handlers, request);
    handlers.delete(request);
    if (result === undefined) handler.reject(new Error('the handler failed'));
    else handler.resolve(result);
  },

  dispose({ transport }: Handle) {
    known(subjects, transport).connect().close();
  },

  release({ transport }: Handle) {
    const subject = subjects.get(transport);
    subjects.delete(transport);
    for (const [request, { owner }] of handlers) if (owner === subject) handlers.delete(request);
    subject?.connection?.close();
  },
} satisfies Record<string, (params: never) => unknown>;

async function outcomeOf(method: string, params: never): Promise<object> {
  try {
    if (!Object.hasOwn(methods, method)) throw new DriverError(`unknown method ${method}`);
    return { result: (await methods[method as keyof typeof methods](params)) ?? {} };
  } catch (thrown) {
    if (thrown instanceof DriverError) return { error: { code: -32603, message: thrown.message } };
    return { error: { code: 1, message: String(thrown), data: { kind: 'other' } } };
  }
}

// What the SDK leaves uncaught, rejections included, would otherwise end the process during some later case.
process.on('uncaughtException', (error) => console.error('uncaught:', error));

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { id, method, params } = JSON.parse(line) as { id: number; method: string; params: never };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...(await outcomeOf(method, params)) })}\n`);
  })
  .on('close', () => process.exit(0));
