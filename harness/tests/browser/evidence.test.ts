// What an open case or event shows.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { builtIn, mixedReport, Project, WEAK } from './reports.ts';
import { openReport, type Script } from './tab.ts';

const MIXED = mixedReport();
const HOSTILE = '</pre></template></title>"\'`<img src=x onerror="window.hit=1">`<script>window.hit=1</script>';

test('a passing case shows its rule and its steps', async () => {
  const tab = await openReport(MIXED);
  const opened = await tab.openCase('auth/rows.row12/rest');
  await tab.shows(`${opened} .rule`, 'auth.1: Every request');
  const lines = await tab.texts(`${opened} .steps span`);
  const step = '- call: {request: GET /health, status: $code}';
  assert.deepEqual(lines.slice(4), ['each:', '…', 'row12: {code: 200}', '…', 'steps:', step]);
  // Its twenty cases share one copy.
  assert.equal(readFileSync(MIXED, 'utf8').split(step).length - 1, 1);
});

test('a case shows its own row, however far from the failure', async () => {
  const rows = Array.from({ length: 60 }, (_, index) => `  row${index}: {code: ${index ? 200 : 418}}\n`);
  const body = `each:\n${rows.join('')}steps:\n  - call: {request: GET /health, status: $code}`;
  const tab = await openReport(new Project().scenario('a', 'auth.1', 'rest', body).report('run row0'));
  await tab.click('.case summary');
  await tab.reads('.steps span', ['…', 'each:', 'row0: {code: 418}', '…', 'steps:', '- call: {request: GET /health, status: $code}']);
});

test('a message that two traces have is stored once, and is whole in both', async () => {
  const body = `${'All of this is said twice. '.repeat(4)}<&amp;>`;
  const steps = `steps:\n  - daemon.answer: {op: health, with: {http: {body: '${body}'}}}\n  - call: {request: GET /health, status: 418}`;
  const report = new Project().scenario('a', 'auth.1', 'rest', `each: {one: {}, two: {}}\n${steps}`).report('run');
  assert.equal(readFileSync(report, 'utf8').split('>200 All of this').length - 1, 1);
  const tab = await openReport(report);
  for (const row of ['one', 'two']) await tab.shows(`${await tab.openCase(`auth/a.${row}/rest`)} .far.left`, `200 ${body}`);
});

test("the link to a rule's source is left to the browser", async () => {
  const rule = '{text: It holds., basis: spec, cites: {rfc9110: "15"}}';
  const project = new Project().with('s/clauses.yaml', `clauses: [{id: x-own, rules: {1: ${rule}}}]`);
  const tab = await openReport(project.scenario('a', 'x-own.1', 'rest', WEAK).report('run'));
  await tab.click('.fault summary');
  // The last listener sees whether the page took the click, and keeps the browser from leaving.
  await tab.eval(() =>
    addEventListener('click', (event) => {
      document.title = event.defaultPrevented ? 'taken' : 'left alone';
      event.preventDefault();
    }),
  );
  await tab.click('.source a');
  assert.equal(await tab.page.title(), 'left alone');
});

test('a trace marks the failing step and what did not come', async () => {
  const tab = await openReport(MIXED);
  const opened = await tab.openCase('abort-prompt/silent/acp-ws');
  const [step, end = '', ...more] = await tab.texts(`${opened} .trace .failed p`);
  assert.equal(step, 'line 7 {"daemon.saw":"session/cancel"}');
  assert.match(end, /^Line 7 failed: expected the daemon to see.*session\/cancel/);
  assert.deepEqual(more, []);
  assert.equal(await tab.eval(({ all, isRed }) => all('.trace p').filter(isRed).length), 2);
  await tab.shows(`${opened} .steps .wrong`, 'daemon.saw: session/cancel');
});

test('long messages are whole, and unfold together', async () => {
  const tab = await openReport(MIXED);
  const opened = await tab.openCase('error-body/long/rest');
  // The body's last field, 1,300 bytes in.
  await tab.shows(`${opened} .near.left`, 'field65');
  await tab.shows(`${opened} .far.left`, 'field65');
  await tab.eval(({ all }) => all('.trace span').forEach((it, index) => (it.parentElement!.id = `message${index}`)));
  const folded = () => tab.eval(({ all }) => all('.trace span').filter((it) => it.scrollHeight > it.clientHeight).map((it) => it.parentElement!.id));
  const before = await folded();
  assert.ok(before.length > 2);
  for (const id of before.slice(0, 2)) await tab.click(`#${id}`);
  assert.deepEqual(await folded(), before.slice(2));
  await tab.click(`${opened} .trace-heading button`);
  assert.deepEqual(await folded(), []);
});

test('a diff marks only what breaks the rule', async () => {
  const red: Script<string[]> = ({ all, isRed }) => all('.diff span').filter(isRed).map((it) => it.innerText.trim());
  const tab = await openReport(MIXED);
  const short = await tab.openCase('connected/after-death/acp-http');
  await tab.reads(`${short} .diff span:not(.same)`, ['"connected": false', '"connected": true']);
  await tab.shows(`${short} .diff .same`, 'supportsReplay');
  assert.deepEqual(await tab.eval(red), ['"connected": true']);

  const long = await tab.openCase('error-body/long/rest');
  assert.equal((await tab.texts(`${long} .diff span`)).length, 9);
  assert.deepEqual(await tab.eval(red), ['"field40": "xxxxxxxxxx"']);
});

test("an event's missing field is marked in red", async () => {
  const tab = await openReport(MIXED);
  await tab.click('[data-shape=permission_request] summary');
  for (const wire of ['rest', 'acp-http', 'acp-ws']) {
    const [line = '', ...more] = await tab.texts(`.shape [data-wire=${wire}] .diff span:not(.same)`);
    assert.match(line, /^"requestId":/);
    assert.deepEqual(more, []);
  }
  const marks = await tab.eval(({ all, isRed }) => all('.diff span').filter(isRed).map((it) => getComputedStyle(it, '::before').content));
  assert.deepEqual(marks, ['"missing"', '"missing"', '"missing"']);
});

test('a shape names the wires on which it was checked', async () => {
  const project = new Project().with('s/known.yaml', builtIn('event-shape/known.yaml'));
  const tab = await openReport(project.report('run known.turn_complete --transport acp-ws'));
  await tab.reads('.shape .badge', ['matches on acp-ws']);
});

test("an audit's failure shows its rule's source, and a trace of two", async (context) => {
  const daemon = spawn('daemon-conformance', ['serve', '--quiet'], { stdio: ['ignore', 'pipe', 'inherit'] });
  context.after(() => daemon.kill());
  const [url] = await once(createInterface({ input: daemon.stdout }), 'line');
  const clauses = 'clauses: [{id: x-own, rules: {1: {text: It is `fine`., source: The book}}}]';
  const steps = 'steps: [{ask: {rest: GET /health, reply: {status: fine}}}]';
  const project = new Project().with('s/clauses.yaml', clauses).scenario('a', 'x-own.1', 'rest', steps);
  const tab = await openReport(project.report(`audit --daemon ${url}`));
  await tab.click('.fault summary');
  await tab.click('.example');
  await tab.reads('.case :is(.rule, .source)', ['x-own.1: It is fine.', 'Source: The book']);
  await tab.reads('.actors b', ['audit', 'daemon']);
  await tab.shows('.trace .failed', 'but it is "ok"');
});

test('hostile text stays text', async () => {
  const answer = { op: 'health', with: { http: { body: JSON.stringify([HOSTILE]) } } };
  const steps = [{ 'daemon.answer': answer }, { call: { request: 'GET /health', reply: ['tame'] } }];
  const scenario = { name: HOSTILE, clause: 'error-body', transports: 'rest', steps };
  const project = new Project().with('s/<img>"&wire=x#%.yaml', JSON.stringify(scenario));
  const tab = await openReport(project.report('run'));
  await tab.click('.fault summary');
  await tab.click('.example');
  for (const part of ['.fault .what', '.case .what', '.message', '.steps', '.case .diff', '.trace']) await tab.shows(part, '<img src=x');
  await tab.search(HOSTILE);
  await tab.page.reload();
  assert.deepEqual(await tab.eval(() => ['hit' in window, document.images.length, document.scripts.length]), [false, 0, 1]);
});
