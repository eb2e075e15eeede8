// The pages of runs that were out of the ordinary, and the commands on them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project, SOUND, WEAK } from './reports.ts';
import { caseNamed, openReport, type Tab } from './tab.ts';

const FAILING = 'steps: [{call: {request: GET /health, reply: {status: fine}}}]';

/** A project whose driver is the reference client's, but runs `command` before it passes on a `GET /capabilities`. */
function meddling(command: string): Project {
  const relay = `while read -r line; do
    case $line in *'/capabilities"'*) ${command} ;; esac
    printf '%s\\n' "$line"
  done | daemon-conformance driver`;
  return new Project().with('driver.sh', relay);
}

const MEDDLED = 'steps: [{call: {request: GET /capabilities, status: 200}}]';
const DRIVER = "--driver 'sh driver.sh' --jobs 1";

function rows(tab: Tab): Promise<string[]> {
  return tab.eval(({ all }) => all('.case').map(({ dataset }) => `${dataset.outcome} ${dataset.case}`));
}

test('a baseline sets known faults apart from new ones, and names its stale entries', async () => {
  const baseline = 'known: [{cases: auth/old/rest, reason: Not <b>yet</b>}, {cases: auth/mended/rest, reason: Gone}]';
  const project = new Project().with('b.yaml', baseline).scenario('old', 'auth.1', 'rest', FAILING).scenario('mended', 'auth.1', 'rest', SOUND);
  const tab = await openReport(project.scenario('new', 'error-body.1', 'rest', FAILING).report('run --baseline b.yaml'));
  assert.deepEqual((await tab.texts('h2')).slice(0, 2), ['Faults 1', 'Known faults 1']);
  await tab.reads('.fault .name', ['error-body.1', 'auth.1']);
  await tab.shows('main > .notice li', 'auth/mended/rest');
  await tab.click('[data-fault="known fault 1"] summary');
  await tab.shows('.fault[open]', 'The baseline says: Not <b>yet</b>');
  await tab.click('.fault[open] .example');
  await tab.reads('.case[open] .notice.known', ['The baseline expects fail: Not <b>yet</b>']);
});

test('a run that only fixed things says so, with the command that updates the baseline', async () => {
  const project = new Project().with('b.yaml', 'known: [{cases: auth/mended/rest, reason: Gone}]').scenario('mended', 'auth.1', 'rest', SOUND);
  const tab = await openReport(project.report('run --baseline b.yaml'));
  await tab.shows('h1', '1 fixed, 0 new');
  await tab.shows('#coverage', '--write-baseline b.yaml');
});

test('a case with two outcomes over its rounds has a row and an address for each', async () => {
  const once = `mkdir once 2>/dev/null && line=$(printf %s "$line" | sed s,/capabilities,/nowhere,)`;
  const tab = await openReport(meddling(once).scenario('a', 'auth.1', 'rest', MEDDLED).report(`run --repeat 3 ${DRIVER}`));
  await tab.click('[name=clear]');
  assert.deepEqual(await rows(tab), ['fail auth/a/rest', 'pass auth/a/rest/pass']);
  await tab.reads('.case .aside b', ['flaky: 1 round', 'flaky: 2 rounds']);
  await tab.click(`${caseNamed('auth/a/rest/pass')} summary`);
  assert.match(await tab.address(), /case=auth\/a\/rest\/pass$/);
  await tab.click('.fault summary');
  await tab.click('.example');
  await tab.shows(`${caseNamed('auth/a/rest')} .message`, 'got status 404');
});

test("a driver's crash is an obstacle with the driver's stderr, and no fault", async () => {
  const project = meddling('echo out of luck >&2; exit').scenario('a', 'auth.1', 'rest', MEDDLED).scenario('b', 'auth.1', 'rest', SOUND);
  const tab = await openReport(project.report(`run ${DRIVER}`));
  await tab.reads('h1 .badge', ['No verdict']);
  assert.deepEqual((await tab.texts('h2')).slice(0, 2), ['Faults', 'Obstacles 1']);
  assert.deepEqual(await rows(tab), ['error auth/a/rest']);
  await tab.click('.fault summary');
  await tab.click('.example');
  await tab.shows('.case .message', 'the driver');
  await tab.reads('.stderr', ['out of luck']);
});

test('an interrupted run has no verdict, and keeps what had finished', async () => {
  const project = meddling('kill -INT "$(cat run.pid)"; continue').scenario('a', 'auth.1', 'rest', FAILING).scenario('b', 'auth.1', 'rest', MEDDLED);
  const tab = await openReport(project.report(`run ${DRIVER} --deadline-ms 60000`));
  await tab.reads('h1 .badge', ['No verdict']);
  await tab.shows('#coverage', 'interrupted after 1 of 2 cases');
  assert.deepEqual(await rows(tab), ['fail auth/a/rest']);
  await tab.reads('.fault .name', ['auth.1']);
});

test('a copied command shows its case again', async () => {
  const project = meddling('line=$(printf %s "$line" | sed s,/capabilities,/nowhere,)').with('b.yaml', 'known: [{cases: auth/weak/rest, reason: Later}]');
  project.scenario("it's odd", 'auth.1', 'rest, acp-ws', MEDDLED).scenario('weak', 'auth.1', 'rest', WEAK).scenario('sound', 'auth.1', 'rest', SOUND);
  const tab = await openReport(project.report(`run ${DRIVER} --repeat 2 --baseline b.yaml`));
  for (const [name, outcome] of [["auth/it's odd/rest", 'fail'], ['auth/weak/rest', 'warn'], ['auth/sound/rest', 'pass']] as const) {
    const opened = await tab.openCase(name);
    const message = await tab.texts(`${opened} .message`);
    const again = await openReport(project.reportOf(await tab.copy(`${opened} .rerun button`), 'again.html'));
    assert.deepEqual(await rows(again), [`${outcome} ${name}`]);
    await again.click('.case summary');
    await again.reads('.case .message', message);
    await tab.page.bringToFront();
  }
});
