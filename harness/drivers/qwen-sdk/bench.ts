// The published SDK as a consumer for `cargo bench`. harness/benches/job.rs describes the exchange.
import { construct, type TransportType } from './construct.ts';

type Job = { wire: TransportType; calls: number; batches: number };
type Chunk = { content?: { text?: string }; update?: Chunk };

/** Over HTTP, the SDK never answers a call whose reply overtakes its 202. */
const LOST_AFTER_MS = 20;

const job = JSON.parse(process.argv[2] ?? '') as Job;
const baseUrl = process.argv[3] ?? '';
const transport = construct(job.wire, { baseUrl });

async function post(path: string): Promise<{ sessionId: string }> {
  const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: '{}' };
  const response = await transport.fetch(baseUrl + path, init);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return (await response.json()) as { sessionId: string };
}

function answeredInTime(call: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, LOST_AFTER_MS, false);
    call.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}

async function timeCalls(path: string): Promise<object> {
  const roundTrips: number[] = [];
  let lostCalls = 0;
  // The first half warms up.
  for (let index = -job.calls; index < job.calls; index++) {
    const started = performance.now();
    const answered = await (job.wire === 'acp-http' ? answeredInTime(post(path)) : post(path));
    if (index < 0) continue;
    if (answered) roundTrips.push((performance.now() - started) * 1000);
    else lostCalls++;
  }
  return { roundTrips: roundTrips.toSorted((a, b) => a - b), lostCalls };
}

async function readEvents(session: string): Promise<object> {
  let [live, batches, events, textBytes] = [false, 0, 0, 0];
  for await (const event of transport.subscribeEvents(session, {})) {
    const data = event.data as Chunk;
    const text = (data.update ?? data).content?.text;
    if (text === '~ping~') {
      if (!live) console.log('live');
      live = true;
    } else if (text === '~last~') {
      console.log('batch');
      if (++batches === job.batches) break;
    } else if (text !== undefined) {
      events++;
      textBytes += text.length;
    }
  }
  return { events, textBytes };
}

const { sessionId } = await post('/session');
const heartbeat = `/session/${sessionId}/heartbeat`;
if (job.wire === 'acp-ws') await post(heartbeat);
console.log(sessionId);
console.log(JSON.stringify(await (job.calls > 0 ? timeCalls(heartbeat) : readEvents(sessionId))));
process.stdin.on('end', () => process.exit(0)).resume();
