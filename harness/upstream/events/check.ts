// Compares the fake's table of events with the SDK's list, and with what the real daemon sends.
//
//   npm run events --prefix harness/upstream [-- --show]
//
// `--show` also prints one real event for each row, from which a sample can be written.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

import { provokeAll } from './provoke.ts';
import { heard, WIRES, type Heard, type Json, type Wire } from './wires.ts';

/** docs/contributing/fake.md describes the fields. */
interface Row {
  name: string;
  scope: 'session' | 'workspace' | 'stream';
  source: 'recorded' | 'daemon-source' | 'sdk';
  notOn?: Wire[];
  abridged?: boolean;
  data: Json;
}

const project = new URL('../../../', import.meta.url);
const rows = JSON.parse(readFileSync(new URL('fake-daemon/src/known_events.json', project), 'utf8')) as Row[];
const sdk = createRequire(new URL('harness/drivers/qwen-sdk/', project))('@qwen-code/sdk/daemon') as {
  DAEMON_KNOWN_EVENT_TYPE_VALUES: string[];
  isKnownDaemonEvent(event: object): boolean;
};

/** The SDK lists these, but has no check of their data, and so calls them unknown. */
const UNCHECKED_BY_SDK = /^(prompt_cancelled|replay_complete|user_shell_|git_)/;

const typeOf = (row: Row): string => row.name.replace(/-.*/, '');
const nameOf = ({ type, data }: Heard): string => (type === 'session_update' ? `${type}-${data.update.sessionUpdate}` : type);
const kindOf = (value: Json): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** Whether the two have the same fields, of the same JSON types. An abridged sample may lack fields. */
function fits(sample: Json, real: Json, abridged: boolean): boolean {
  if (kindOf(sample) !== kindOf(real)) return false;
  if (Array.isArray(sample)) return sample.every((item) => (real as Json[]).some((other) => fits(item, other, abridged)));
  if (kindOf(sample) !== 'object') return true;
  return Object.keys(abridged ? sample : { ...sample, ...real }).every((key) => fits(sample[key], real[key], abridged));
}

function* againstSdk(): Generator<string> {
  const [ours, theirs] = [new Set(rows.map(typeOf)), new Set(sdk.DAEMON_KNOWN_EVENT_TYPE_VALUES)];
  for (const type of theirs.difference(ours)) yield `${type}: the SDK lists it, and the table doesn't`;
  for (const type of ours.difference(theirs)) yield `${type}: the table lists it, and the SDK doesn't`;
  for (const row of rows.filter((it) => !UNCHECKED_BY_SDK.test(it.name))) {
    if (!sdk.isKnownDaemonEvent({ v: 1, type: typeOf(row), data: row.data })) yield `${row.name}: the SDK refuses the sample`;
  }
}

function scopeOf(events: Heard[], idleSession: string): Row['scope'] {
  if (events.every(({ id }) => id === undefined)) return 'stream';
  return events.some(({ session, data }) => session === idleSession && data.sessionId !== session) ? 'workspace' : 'session';
}

function* againstDaemon(idleSession: string): Generator<string> {
  const byName = Map.groupBy(heard, nameOf);
  for (const [name, [event]] of byName) {
    if (process.argv.includes('--show')) console.log(name, JSON.stringify(event?.data));
    if (rows.find((row) => row.name === name)?.source !== 'recorded') yield `${name}: it came, but has no recorded row`;
  }
  for (const row of rows.filter(({ source }) => source === 'recorded')) {
    const events = byName.get(row.name) ?? [];
    const scope = scopeOf(events, idleSession);
    if (events.length > 0 && scope !== row.scope) yield `${row.name}: its scope is ${scope}`;
    for (const wire of WIRES) {
      const own = events.filter((event) => event.wire === wire);
      const came = own.length > 0;
      // Notices depend on what happened to each stream, so one from any wire will do.
      const compared = scope === 'stream' ? events : own;
      if (came === (row.notOn ?? []).includes(wire)) {
        yield `${row.name}: it ${came ? 'came' : "didn't come"} on ${wire}`;
      } else if (came && !compared.some(({ data }) => fits(row.data, data, row.abridged ?? false))) {
        yield `${row.name}: on ${wire} it has another shape: ${JSON.stringify(own.at(-1)?.data)}`;
      }
    }
  }
}

const faults = [...againstSdk(), ...againstDaemon(await provokeAll())];
for (const fault of faults) console.error(fault);
const recorded = new Set(heard.map(({ type }) => type)).size;
console.log(`${sdk.DAEMON_KNOWN_EVENT_TYPE_VALUES.length} types of event, ${recorded} provoked, ${faults.length} differences`);
// Exit explicitly, since open streams would keep the process alive.
process.exit(faults.length > 0 ? 1 : 0);
