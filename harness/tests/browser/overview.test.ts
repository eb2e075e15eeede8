// What the page says before anything is opened.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { mixedReport, Project, SOUND, WEAK } from './reports.ts';
import { caseNamed, openReport } from './tab.ts';

const MIXED = mixedReport();

test('it opens on the totals of each wire and the ranked faults', async () => {
  const tab = await openReport(MIXED);
  await tab.shows('h1', 'Does not conform');
  await tab.reads('#totals li', [
    'All wires 23 pass 7 fail 3 warn 1 blocked',
    'rest 21 pass 2 fail 1 warn 1 blocked',
    'acp-http 1 pass 2 fail 1 warn',
    'acp-ws 1 pass 3 fail 1 warn',
  ]);
  assert.ok(await tab.eval(({ one, inView }) => [one('#totals'), one('.fault summary')].every(inView)));
  await tab.reads('h2', ['Faults 5', 'Obstacles 1', 'Clauses', 'Cases', 'Event shapes', 'Outcomes']);
  await tab.reads('.fault .name', ['event-shape.1', 'abort-prompt.1', 'connected.2', 'error-body.1', 'status-fidelity.1']);
  await tab.reads('.fault .badge', ['MUST', 'MUST', 'MUST', 'MUST', 'SHOULD', 'BLOCKED']);
  assert.equal((await tab.texts('.case .badge'))[0], 'fail');

  await tab.click('[data-fault="fault 3"] summary');
  await tab.shows('.fault[open] summary', '2 cases on acp-http, acp-ws');
  await tab.shows('.fault[open] .command', 'daemon-conformance run connected/after-death/acp-http');
  assert.equal((await tab.texts('.fault[open] .members a')).length, 2);
  await tab.click('.fault[open] .example');
  await tab.reads('.case[open] .name', ['connected/after-death/acp-http']);
  assert.ok(await tab.eval(({ one, inView }) => inView(one('.case[open] summary'))));
});

test('a fault says what went wrong and how to mend it, and has each message with its cases', async () => {
  const rules = '{1: {text: It holds., breach: A call is lost, fix: Send `it` again.}, 2: {text: This too., breach: Another, reliesOn: x-own.1}}';
  const wants = (status: string) => `steps: [{call: {request: GET /health, reply: {status: ${status}}}}]`;
  const project = new Project().with('s/clauses.yaml', `clauses: [{id: x-own, rules: ${rules}}]`);
  project.scenario('a', 'x-own.1', 'rest', wants('fine')).scenario('b', 'x-own.1', 'rest', wants('well'));
  project.scenario('c', 'x-own.2', 'rest', wants('fine')).scenario('d', 'x-own.2', 'rest', `${wants('fine').replace('steps', 'setup')}\n${SOUND}`);
  const tab = await openReport(project.report('run'));
  await tab.reads('.fault :is(.what, .fix)', ['A call is lost', 'Send it again.']);
  await tab.click('.fault summary');
  await tab.shows('.others', 'x-own.2 is broken too: Another');
  await tab.reads(':is(.symptom, .members)', [
    'expected reply.status to be "fine", but it is "ok"',
    'x-own/a/rest x-own/c/rest x-own/d/rest (blocked)',
    'expected reply.status to be "well", but it is "ok"',
    'x-own/b/rest',
  ]);
  await tab.click('.members li:last-child a');
  await tab.shows('.case[open] .meaning', 'See fault 1');
});

test('a filtered run does not look like a full pass', async () => {
  const project = new Project().scenario('sound', 'auth.1', 'rest', SOUND);
  const tab = await openReport(project.report('run sound'));
  await tab.shows('h1', 'Partial run');
  await tab.shows('#coverage', 'only names with sound');
  await tab.reads('h1 .pass', []);
  assert.deepEqual(await tab.listed(), ['auth/sound/rest']);
});

test('skips take one line of the heading, which leads to their reasons', async () => {
  const project = new Project().scenario('played', 'auth.1', 'acp-ws', 'steps: [{call: {request: session/list, reply: {}}}]');
  for (const status of [200, 201, 202]) project.scenario(`s${status}`, 'auth.1', 'acp-ws', `steps: [{call: {request: POST /session, status: ${status}}}]`);
  const tab = await openReport(project.report("run --driver 'daemon-conformance driver --typed'"));
  await tab.resize(360);
  assert.deepEqual((await tab.texts('#coverage dd')).filter((text) => /reason|skipped/.test(text)), ['3, for 3 reasons']);
  assert.ok(await tab.eval(({ one, inView }) => inView(one('#totals li'))));
  await tab.click('#coverage a');
  assert.ok(await tab.eval(({ one, inView }) => inView(one('#skips dd'))));
  await tab.shows('#skips dd', 'status 202');
});

test('titles are readable in a narrow window', async () => {
  const tab = await openReport(MIXED);
  await tab.click('.fault summary');
  await tab.click('.shape summary');
  await tab.click(`${caseNamed('error-body/long/rest')} summary`);
  for (const width of [600, 360]) {
    await tab.resize(width);
    const seen = await tab.eval(({ all }) => ({
      width: innerWidth,
      titles: all('.what').length,
      narrow: all('.title').filter((it) => it.getBoundingClientRect().width < innerWidth * 0.6).length,
      tall: all('.what').filter((it) => it.getBoundingClientRect().height > 4 * 21).length,
      clipped: all('body *').filter((it) => it.getBoundingClientRect().right > innerWidth).length,
      cutOff: all('.title, .card, td button, .diff span').filter((it) => it.scrollWidth > it.clientWidth).length,
    }));
    assert.deepEqual(seen, { width, titles: 17, narrow: 0, tall: 0, clipped: 0, cutOff: 0 });
  }
});

test('counts agree over rounds, and a strict command fails again', async () => {
  const project = new Project().scenario('sound', 'auth.1', 'rest, acp-ws', SOUND).scenario('weak', 'auth.1', 'rest', WEAK);
  const tab = await openReport(project.report('run --repeat 3 --strict'));
  assert.equal((await tab.texts('#totals li'))[0], 'All wires 6 pass 3 warn');
  await tab.reads('output', ['3 of 9 results shown, in 1 row.']);
  await tab.shows('.case summary', '3 rounds');
  await tab.click('#totals .pass[href]');
  await tab.reads('output', ['6 of 9 results shown, in 2 rows.']);

  await tab.click('.fault summary');
  await tab.click('.example');
  const commands = await tab.texts('.command');
  assert.deepEqual(commands.map((command) => project.shell(command)), [1, 1], commands.join('\n'));
});

test('outcomes and the run itself are explained', async () => {
  const tab = await openReport(MIXED);
  const warned = await tab.openCase('status-fidelity/weak/rest');
  await tab.shows(`${warned} .meaning`, 'broke a SHOULD');
  const blocked = await tab.openCase('auth/stuck/rest');
  await tab.shows(`${blocked} .meaning`, 'rule was not checked');
  await tab.shows(`${blocked} .message`, 'Set-up step call, line 6: expected status 417');
  await tab.click(`${blocked} .meaning a`);
  await tab.shows('.fault[open]', 'Set-up step call, line 6');

  await tab.reads('#outcomes dt', ['fail', 'error', 'blocked', 'warn', 'known', 'pass', 'skip']);
  const [date = '', version, command = '', ...more] = await tab.texts('#provenance dd');
  assert.ok(Date.parse(date) <= Date.now(), date);
  assert.equal(version, execFileSync('daemon-conformance', ['--version'], { encoding: 'utf8' }).trim());
  assert.match(command, /^daemon-conformance run --driver 'sh driver\.sh'/);
  assert.deepEqual(more, []);

  await tab.click('[name=clear]');
  await tab.eval(({ all }) => all<HTMLDetailsElement>('details').forEach((it) => (it.open = true)));
  await tab.until(({ all }) => all('.case .rule').length === all('.case').length);
  await tab.shows('.what code', 'connected');
  const prose = await tab.texts(':is(.what, .rule, .meaning, .notice, .trace p, dd)');
  assert.deepEqual(prose.filter((text) => text.includes('`')), []);
});
