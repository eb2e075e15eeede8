// The runs whose reports the tests read.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The reference client, but it never admits to a dead connection, and it loses each `requestId`. */
const FAULTY_DRIVER = `daemon-conformance driver |
  sed -u -e 's/"connected":false/"connected":true/' -e 's/"requestId":"[^"]*",//'`;

export const SOUND = 'steps:\n  - call: {request: GET /health, status: 200}';
export const WEAK = 'level: should\nsteps: [{call: {request: GET /health, status: 418}}]';

const projects = mkdtempSync(join(tmpdir(), 'reports-'));
process.on('exit', () => rmSync(projects, { recursive: true }));

/** A folder with scenarios in `s`. */
export class Project {
  readonly #folder = mkdtempSync(join(projects, 'project-'));

  constructor() {
    mkdirSync(join(this.#folder, 's'));
  }

  with(path: string, text: string): this {
    writeFileSync(join(this.#folder, path), text);
    return this;
  }

  /** Adds a scenario for `rule` that is named after its stem. */
  scenario(stem: string, rule: string, wires: string, body: string): this {
    const [clause, number] = rule.split('.');
    const head = `name: The \`${stem}\` call works as it should\nclause: ${clause}\nrule: ${number}`;
    return this.with(`s/${stem}.yaml`, `${head}\ntransports: [${wires}]\n${body}\n`);
  }

  /** The exit code of a command line. */
  shell(command: string): number | null {
    const env = { ...process.env, DAEMON_TOKEN: undefined };
    return spawnSync('sh', ['-c', command], { cwd: this.#folder, env, stdio: ['ignore', 'ignore', 'inherit'] }).status;
  }

  /** Returns the report's path. `command` is `run` or `audit`, with its options. */
  report(command: string): string {
    return this.reportOf(`daemon-conformance ${command} --scenarios s`, 'report.html');
  }

  /** The same for a whole command line. A driver finds the run's process id in `run.pid`. */
  reportOf(line: string, file: string): string {
    this.shell(`echo $$ >run.pid; exec ${line} --html ${file}`);
    return join(this.#folder, file);
  }
}

export function builtIn(path: string): string {
  return readFileSync(join(import.meta.dirname, '../../../scenarios', path), 'utf8');
}

/** A run of the faulty driver, with a case of each kind that the page has to explain. */
export function mixedReport(): string {
  const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);
  const expected = Object.fromEntries(range(10, 66).map((n) => [`field${n}`, 'x'.repeat(10)]));
  const answer = { op: 'health', with: { http: { body: JSON.stringify({ ...expected, field40: undefined }) } } };
  const call = { request: 'GET /health', reply: { $exactly: expected } };
  const long = `steps:\n  - daemon.answer: ${JSON.stringify(answer)}\n  - call: ${JSON.stringify(call)}`;

  const silent = 'steps:\n  - call: GET /health\n  - {daemon.saw: session/cancel, withinMs: 50}';
  const stuck = 'setup:\n  - call: {request: GET /health, status: 417}\nsteps: [{state: {type: rest}}]';
  const each = range(10, 30).map((n) => `  row${n}: {code: 200}\n`);
  const rows = `each:\n${each.join('')}steps:\n  - call: {request: GET /health, status: $code}`;
  const oneSample = builtIn('event-shape/known.yaml').replace(/(.*\{sample:.*\n)+/, '  permission_request: {sample: permission_request}\n');

  return new Project()
    .with('driver.sh', FAULTY_DRIVER)
    .with('s/after-death.yaml', builtIn('connected/after-death.yaml'))
    .with('s/known.yaml', oneSample)
    .scenario('weak', 'status-fidelity.1', 'rest, acp-http, acp-ws', WEAK)
    .scenario('long', 'error-body.1', 'rest', long)
    .scenario('sound', 'auth.1', 'rest, acp-http, acp-ws', SOUND)
    .scenario('rows', 'auth.1', 'rest', rows)
    .scenario('stuck', 'auth.1', 'rest', stuck)
    .scenario('silent', 'abort-prompt.1', 'acp-ws', silent)
    .report("run --driver 'sh driver.sh'");
}
