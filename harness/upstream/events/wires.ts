// Raw listeners on the three wires, which note each event as REST would name it.
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

export const WIRES = ['rest', 'acp-http', 'acp-ws'] as const;
export type Wire = (typeof WIRES)[number];
// oxlint-disable-next-line no-explicit-any -- the daemon's JSON is what is being found out
export type Json = any;

export interface Heard {
  wire: Wire;
  type: string;
  data: Json;
  /** The event's id. Absent if it has none, and always on WebSocket. */
  id?: number;
  /** The session whose stream it came on. */
  session: string;
}

const { DAEMON_URL = '', DAEMON_TOKEN = '' } = process.env;
const PATIENCE_MS = 60_000;

export const heard: Heard[] = [];
const news = new EventEmitter().setMaxListeners(0);

function note(event: Heard): void {
  heard.push(event);
  news.emit('event');
}

/** Waits for an event that fits, and has `text` in its data, from the index `since` of `heard` on. */
export async function hear(like: Partial<Heard>, since: number, text = ''): Promise<Heard> {
  const fits = (event: Heard): boolean =>
    Object.entries(like).every(([key, value]) => event[key as keyof Heard] === value) && JSON.stringify(event.data).includes(text);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  for (;;) {
    const found = heard.slice(since).find(fits);
    if (found) return found;
    await once(news, 'event', { signal }).catch(() => Promise.reject(new Error(`no event like ${JSON.stringify(like)} came`)));
  }
}

export function send(route: string, body?: object, headers: Record<string, string> = {}): Promise<Response> {
  const [method, path] = route.split(' ');
  return fetch(`${DAEMON_URL}${path}`, {
    method,
    headers: { authorization: `Bearer ${DAEMON_TOKEN}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
}

/** A REST call that must succeed. */
export async function call(route: string, body?: object, clientId?: string): Promise<Json> {
  const response = await send(route, body, clientId ? { 'x-qwen-client-id': clientId } : {});
  const text = await response.text();
  if (!response.ok) throw new Error(`${route} gave ${response.status} ${text}`);
  return text && JSON.parse(text);
}

async function readSse(response: Response, take: (json: Json, id?: number) => void): Promise<void> {
  if (!response.ok || !response.body) throw new Error(`${response.url} gave ${response.status}`);
  let id: number | undefined;
  try {
    for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
      if (line.startsWith('id: ')) id = Number(line.slice(4));
      else if (line.startsWith('data: ')) take(JSON.parse(line.slice(6)), id);
      else if (line === '') id = undefined;
    }
  } catch (error) {
    // The daemon cuts the socket of a consumer that it evicts.
    if (!(error instanceof TypeError)) throw error;
  }
}

export function openRest(session: string, query = '', headers: Record<string, string> = {}): Promise<Response> {
  return send(`GET /session/${session}/events${query}`, undefined, headers);
}

/** Resolves when the stream ends. */
export function readRest(session: string, stream: Response): Promise<void> {
  return readSse(stream, ({ type, data }, id) => note({ wire: 'rest', type, data, id, session }));
}

/** Turns an ACP message into its REST event: the inverse of the table in docs/reference/wires.md. */
function eventOf({ method, params }: Json): { type: string; data: Json } {
  if (method === 'session/update') return { type: 'session_update', data: params };
  const { kind, _meta: meta, ...rest } = params;
  if (method === 'session/request_permission') {
    return { type: 'permission_request', data: { requestId: meta.qwen.requestId, ...rest } };
  }
  if (method !== '_qwen/notify') throw new Error(`an event came as ${method}`);
  return { type: kind, data: kind === 'stream_error' ? rest : params.data };
}

/** An ACP connection that has loaded one session. */
export class Onlooker {
  readonly #replies = new EventEmitter();
  readonly #wire: Wire;
  readonly #session: string;
  readonly #headers: Record<string, string> = { accept: 'text/event-stream' };
  #socket?: WebSocket;
  #calls = 0;

  private constructor(wire: Wire, session: string) {
    this.#wire = wire;
    this.#session = session;
  }

  static async load(wire: Wire, session: string): Promise<Onlooker> {
    const onlooker = new Onlooker(wire, session);
    await (wire === 'acp-ws' ? onlooker.#upgrade() : onlooker.#connect());
    await onlooker.#call('session/load', { sessionId: session });
    return onlooker;
  }

  /** Starts the session's events. */
  async listen(cursor?: number): Promise<void> {
    if (this.#socket) return void (await this.#call('_qwen/session/heartbeat', { sessionId: this.#session }).catch(() => {}));
    await this.#stream({ 'acp-session-id': this.#session, ...(cursor !== undefined && { 'last-event-id': `${cursor}` }) });
  }

  async #upgrade(): Promise<void> {
    const protocols = ['qwen-ws', `qwen-bearer.${Buffer.from(DAEMON_TOKEN).toString('base64url')}`];
    this.#socket = new WebSocket(`${DAEMON_URL}/acp`, protocols);
    this.#socket.addEventListener('message', ({ data }) => this.#take(JSON.parse(data as string)));
    await once(this.#socket, 'open');
    await this.#call('initialize', { protocolVersion: 1 });
  }

  async #connect(): Promise<void> {
    const greeted = await send('POST /acp', { jsonrpc: '2.0', id: 0, method: 'initialize', params: { protocolVersion: 1 } });
    this.#headers['acp-connection-id'] = greeted.headers.get('acp-connection-id') ?? '';
    await this.#stream({});
  }

  async #stream(headers: Record<string, string>): Promise<void> {
    void readSse(await send('GET /acp', undefined, { ...this.#headers, ...headers }), (json, id) => this.#take(json, id));
  }

  #take(message: Json, id?: number): void {
    if (message.method) note({ wire: this.#wire, ...eventOf(message), id, session: this.#session });
    else this.#replies.emit(`${message.id}`, message);
  }

  async #call(method: string, params: object): Promise<void> {
    const message = { jsonrpc: '2.0', id: ++this.#calls, method, params };
    const replied = once(this.#replies, `${message.id}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (this.#socket) this.#socket.send(JSON.stringify(message));
    else await send('POST /acp', message, this.#headers);
    const [{ error }] = await replied;
    if (error) throw new Error(`${method} gave ${JSON.stringify(error)}`);
  }
}
