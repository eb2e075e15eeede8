// Turns the driver protocol's requests into calls, in Node or in a web page. It only relays: what the subject gets wrong
// must reach the harness as it is.
import type { DaemonEvent, DaemonTransport, PromptRequest } from '@qwen-code/sdk/daemon';
import type { Endpoint, TransportType } from './construct.ts';

/** What a module exports to be judged, as sdk.ts does. Each optional function is a feature. */
export type Subject = {
  name: string;
  transports: TransportType[];
  /** Whether `subscribeEvents` takes `epoch` and `onEpoch`. */
  epochs?: boolean;
  construct(type: TransportType, endpoint: Endpoint): DaemonTransport;
  negotiate?(endpoint: Endpoint, probeTimeoutMs?: number): Promise<DaemonTransport>;
  autoReconnect?(type: TransportType, endpoint: Endpoint): DaemonTransport;
  prompt?(client: Endpoint & { transport: DaemonTransport }, sessionId: string, request: PromptRequest, signal: AbortSignal): Promise<unknown>;
};

type Create = Endpoint & { transport: string; type: TransportType; via?: 'negotiate' | 'auto-reconnect'; probeTimeoutMs?: number };
type Fetch = {
  transport: string;
  call: string;
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs?: number;
  aborted?: boolean;
  discardBody?: boolean;
  readHeaders?: string[];
};
type Prompt = { transport: string; call: string; sessionId: string; request: PromptRequest };
type Subscribe = {
  transport: string;
  subscription: string;
  sessionId: string;
  lastEventId?: number;
  epoch?: string;
  maxQueued?: number;
  connectTimeoutMs?: number;
};
/** A call or a subscription. */
type Target = { owner: string; controller: AbortController; events?: AsyncGenerator<DaemonEvent>; epoch?: string };

/** The driver's own failure, as opposed to something that the subject threw. */
class DriverError extends Error {}

const transports = new Map<string, Endpoint & { transport?: DaemonTransport }>();
const targets = new Map<string, Target>();

function known<T>(value: T | undefined, handle: string): T {
  if (value === undefined) throw new DriverError(`unknown handle ${handle}`);
  return value;
}

function transportOf(handle: string): DaemonTransport {
  return known(transports.get(handle)?.transport, handle);
}

function register(owner: string, handle: string): Target {
  const target = { owner, controller: new AbortController() };
  targets.set(handle, target);
  return target;
}

async function obtain(subject: Subject, { baseUrl, token, type, via, probeTimeoutMs }: Create): Promise<DaemonTransport | undefined> {
  if (via === 'negotiate') return subject.negotiate?.({ baseUrl, token }, probeTimeoutMs);
  return subject[via === undefined ? 'construct' : 'autoReconnect']?.(type, { baseUrl, token });
}

const methods = {
  hello(_: unknown, { name, transports: types, negotiate, autoReconnect, prompt, epochs }: Subject) {
    const has = Object.entries({ negotiate, 'auto-reconnect': autoReconnect, client: prompt, epoch: epochs });
    const features = has.filter(([, present]) => present).map(([feature]) => feature);
    // Only a web page has an origin.
    return { version: 1, name, transports: types, features, echo: true, origin: (globalThis as { origin?: string }).origin };
  },

  echo: ({ value }: { value: unknown }) => ({ value }),

  async create(params: Create, subject: Subject) {
    transports.set(params.transport, { baseUrl: params.baseUrl, token: params.token });
    const transport = await obtain(subject, params);
    const held = transports.get(params.transport);
    if (held) held.transport = transport;
    else transport?.dispose(); // released while it negotiated
  },

  state({ transport }: { transport: string }) {
    // JSON has no `undefined`, and a missing key would be the driver's fault.
    const { type = null, supportsReplay = null, connected = null } = transportOf(transport);
    return { type, supportsReplay, connected };
  },

  async fetch({ transport, call, method, url, headers, body, timeoutMs, aborted, discardBody, readHeaders }: Fetch) {
    const { controller } = register(transport, call);
    if (aborted) controller.abort();
    const response = await transportOf(transport).fetch(url, { method, headers, body, signal: controller.signal }, { timeout: timeoutMs });
    if (discardBody) await response.body?.cancel();
    return {
      status: response.status ?? null,
      ok: response.ok ?? null,
      headers: Object.fromEntries(response.headers),
      body: discardBody ? '' : ((await response.text()) ?? null),
      read: readHeaders && Object.fromEntries(readHeaders.map((name) => [name, response.headers.get(name) ?? null])),
    };
  },

  prompt({ transport, call, sessionId, request }: Prompt, subject: Subject) {
    const client = { ...known(transports.get(transport), transport), transport: transportOf(transport) };
    return subject.prompt?.(client, sessionId, request, register(transport, call).controller.signal);
  },

  subscribe({ transport, subscription, sessionId, lastEventId, epoch, maxQueued, connectTimeoutMs }: Subscribe) {
    const target = register(transport, subscription);
    const { signal } = target.controller;
    const onEpoch = (told: string) => {
      target.epoch = told;
    };
    target.events = transportOf(transport).subscribeEvents(sessionId, { lastEventId, epoch, onEpoch, maxQueued, connectTimeoutMs, signal });
  },

  async next({ subscription }: { subscription: string }) {
    const target = known(targets.get(subscription), subscription);
    const { done, value } = await known(target.events, subscription).next();
    return done ? { done } : { event: value ?? null, epoch: target.epoch };
  },

  abort({ target }: { target: string }) {
    known(targets.get(target), target).controller.abort();
  },

  async leave({ subscription }: { subscription: string }) {
    await known(targets.get(subscription)?.events, subscription).return(undefined);
  },

  dispose({ transport }: { transport: string }) {
    transportOf(transport).dispose();
  },

  release({ transport }: { transport: string }) {
    for (const [handle, target] of targets) {
      if (target.owner !== transport) continue;
      target.controller.abort();
      targets.delete(handle);
    }
    const held = transports.get(transport);
    transports.delete(transport);
    held?.transport?.dispose();
  },
} satisfies Record<string, (params: never, subject: Subject) => unknown>;

// Errors are matched by name, because each of the SDK's entry points has its own copy of the error classes.
const KINDS: Record<string, string> = { DaemonTransportClosedError: 'closed', AbortError: 'aborted', TimeoutError: 'timeout' };

function describe(thrown: unknown): object {
  if (thrown instanceof DriverError) return { code: -32603, message: thrown.message };
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const status = 'status' in error && typeof error.status === 'number' ? error.status : undefined;
  return { code: 1, message: error.message, data: { kind: KINDS[error.name] ?? (status === undefined ? 'other' : 'http'), status } };
}

async function outcomeOf(subject: Subject, method: string, params: never): Promise<object> {
  try {
    if (!Object.hasOwn(methods, method)) throw new DriverError(`unknown method ${method}`);
    return { result: (await methods[method as keyof typeof methods](params, subject)) ?? {} };
  } catch (thrown) {
    return { error: describe(thrown) };
  }
}

/** Takes a request's line, and gives the line that answers it. */
export async function answer(subject: Subject, line: string): Promise<string> {
  const { id, method, params } = JSON.parse(line) as { id: number; method: string; params: never };
  return JSON.stringify({ jsonrpc: '2.0', id, ...(await outcomeOf(subject, method, params)) });
}
