// Getting to a case: by its address, the filters, a search and the keyboard.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mixedReport, Project, SOUND, WEAK } from './reports.ts';
import { caseNamed, openReport, openTab, type Tab } from './tab.ts';

const MIXED = mixedReport();

/** What Back and reload must bring back. */
type State = { controls: unknown[]; listed: unknown[]; open: string[]; scrolled: number };

function stateOf(tab: Tab): Promise<State> {
  return tab.eval(({ one, all }) => ({
    controls: [...new FormData(one<HTMLFormElement>('form'))],
    listed: all('.case').map((it) => it.dataset.case),
    open: all('[open] > summary').map((it) => it.innerText),
    scrolled: Math.round(scrollY),
  }));
}

async function returnsTo(tab: Tab, state: State): Promise<void> {
  await tab.until((_, scrolled) => Math.round(scrollY) === scrolled, state.scrolled);
  assert.deepEqual(await stateOf(tab), state);
}

function focusIsOn(tab: Tab, selector: string): Promise<boolean> {
  return tab.eval((_, wanted) => document.activeElement!.matches(wanted), selector);
}

function focusIsInView(tab: Tab): Promise<boolean> {
  return tab.eval(({ inView }) => inView(document.activeElement!));
}

async function tabTo(tab: Tab, selector: string, most: number): Promise<void> {
  for (let presses = 0; presses < most; presses++) {
    await tab.press('Tab');
    assert.ok(await focusIsInView(tab), `before ${selector}`);
    if (await focusIsOn(tab, selector)) return;
  }
  assert.fail(`${selector} is more than ${most} Tabs away`);
}

test('the address and the history keep the place and the filters', async () => {
  const tab = await openReport(MIXED);
  const name = 'auth/rows.row20/rest';
  await tab.click('#matrix [data-clause=auth][data-wire=rest]');
  await tab.click('[value=blocked]');
  await tab.click(`${caseNamed(name)} summary`);
  const [address, opened] = [await tab.address(), await stateOf(tab)];
  assert.ok(address.endsWith(`case=${name}`), address);
  assert.equal(opened.listed.length, 21);
  assert.notEqual(opened.scrolled, 0);

  await tab.page.reload();
  await returnsTo(tab, opened);
  await tab.search('sound');
  assert.deepEqual(await tab.listed(), ['auth/sound/rest']);
  await tab.page.goBack();
  await returnsTo(tab, opened);
  await tab.page.goto('about:blank');
  await tab.page.goBack();
  await returnsTo(tab, opened);

  const fresh = await openTab(address);
  assert.deepEqual({ ...(await stateOf(fresh)), scrolled: opened.scrolled }, opened);
  assert.ok(await fresh.eval(({ one, inView }) => inView(one('.case[open] summary'))));
});

test('an address shows its case whatever the filters, or says why not', async () => {
  const page = await (await openReport(MIXED)).address();
  const found = await openTab(`${page}#case=auth/sound/rest`);
  await found.reads('.case[open] .name', ['auth/sound/rest']);
  await found.shows('.case[open] .linked', 'The filters would hide this case');
  await found.click('[name=clear]');
  await found.reads('.linked', []);

  for (const [kind, name] of [['case', 'auth/gone/rest'], ['fault', 'fault 99'], ['shape', 'gone']]) {
    const gone = await openTab(`${page}#${kind}=${name}`);
    await gone.reads('#unknown', [`This run has no ${kind} named “${name}”.`]);
    assert.ok(await focusIsInView(gone));
    await gone.click('nav a');
    await gone.reads('#unknown', []);
  }
});

test('Back returns the focus to the link that was followed', async () => {
  const tab = await openReport(MIXED);
  await tab.click('.fault summary');
  await tab.click('.example');
  await tab.page.goBack();
  await tab.until(() => document.activeElement!.matches('.fault[open] .example'));
  await tabTo(tab, '.fault[open] button', 1);
  await tab.page.goForward();
  await tab.until(() => document.activeElement!.matches('.case[open] summary'));
});

test('an open case stays in the address while it is listed, and has a link to copy', async () => {
  const tab = await openReport(MIXED);
  const [page, name] = [await tab.address(), 'connected/after-death/acp-http'];
  await tab.click(`${caseNamed(name)} summary`);
  await tab.click('[value=warn]');
  assert.equal(await tab.address(), `${page}#outcome=fail,blocked&case=${name}`);
  assert.equal(await tab.copy('.copy-link'), `${page}#case=${name}`);
  await tab.click('[value=blocked]');
  await tab.click('[value=fail]');
  assert.equal(await tab.address(), `${page}#outcome=none`);
});

test('a clause that passed lists its cases, or says how they ended', async () => {
  const project = new Project().scenario('sound', 'auth.1', 'rest', SOUND).scenario('weak', 'error-body.1', 'acp-ws', WEAK);
  const tab = await openReport(project.report('run'));
  const page = await tab.address();
  await tab.page.select('[name=clause]', 'auth');
  assert.deepEqual(await tab.listed(), ['auth/sound/rest']);
  await (await openTab(`${page}#clause=auth&outcome=warn`)).reads('output', ['0 of 2 cases shown. Those here ended in pass.']);
  await (await openTab(`${page}#clause=auth&wire=acp-ws`)).reads('output', ['0 of 2 cases shown. This run has none of “auth” on “acp-ws”.']);
});

test('a search finds cases, or says why not', async () => {
  const tab = await openReport(MIXED);
  await tab.search('session/cancel');
  assert.deepEqual(await tab.listed(), ['abort-prompt/silent/acp-ws']);
  await tab.search('AUTH/sound/acp-ws');
  await tab.reads('.case[open] .name', ['auth/sound/acp-ws']);
  await tab.search('zebra');
  await tab.reads('output', ['0 of 34 cases shown. No name, rule, step or trace has “zebra”.']);

  await tab.click("#matrix [data-clause=connected][data-wire='']");
  await tab.search('auth/sound');
  await tab.reads('output', ['0 of 34 cases shown. The other filters hide 3 that match.']);
  await tab.click('[name=widen]');
  assert.equal((await tab.listed()).length, 3);
  await tab.click('[name=clear]');
  assert.equal((await tab.listed()).length, 34);
  assert.equal(await tab.eval(({ one }) => one<HTMLInputElement>('[name=search]').value), '');
});

test('the filters choose which cases are listed', async () => {
  const tab = await openReport(MIXED);
  await tab.reads('output', ['11 of 34 cases shown.']);
  await tab.click('[value=fail]');
  await tab.click('[value=pass]');
  await tab.page.focus('[name=wire]');
  await tab.press('ArrowDown');
  await tab.press('ArrowDown');
  assert.deepEqual(await tab.listed(), ['status-fidelity/weak/acp-http', 'auth/sound/acp-http']);
  await tab.press('Tab', 'Shift');
  await tab.press('ArrowDown');
  assert.deepEqual(await tab.listed(), ['status-fidelity/weak/acp-http']);
});

test('the keyboard leads from a cell to its cases and their command', async () => {
  const tab = await openReport(MIXED);
  await tabTo(tab, 'nav a[href$=clauses]', 2);
  await tab.press('Enter');
  await tabTo(tab, '#matrix button', 1);
  await tabTo(tab, '[name=search]', 1);
  await tab.press('Tab', 'Shift');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight'] as const) await tab.press(key);
  assert.ok(await focusIsOn(tab, '[data-clause=auth][data-wire=rest]'));
  await tab.press('Enter');
  assert.ok(await focusIsOn(tab, `${caseNamed('auth/stuck/rest')} summary`));

  // Going back up the list is what would put the focus under the filters.
  await tabTo(tab, `${caseNamed('auth/sound/rest')} summary`, 21);
  for (let presses = 0; presses < 21; presses++) {
    await tab.press('Tab', 'Shift');
    assert.ok(await focusIsInView(tab));
  }

  await tab.press('Enter');
  await tabTo(tab, '.case .rerun button', 4);
  await tab.press('Enter');
  await tab.until(() => (document.activeElement as HTMLElement).innerText === 'Copied');
  const [command = ''] = await tab.texts('.case .command');
  assert.match(command, /^daemon-conformance run auth\/stuck\/rest/);
  await tab.click('[name=search]');
  await tab.press('v', 'Control');
  await tab.until(({ one }, copied) => one<HTMLInputElement>('[name=search]').value === copied, command);
});

test('a reload that brings a newer run keeps the same case open', async () => {
  const project = new Project().scenario('b', 'auth.1', 'rest', WEAK);
  const tab = await openReport(project.report('run'));
  await tab.click('.case summary');
  project.scenario('a', 'auth.1', 'rest', WEAK).report('run');
  await tab.page.reload();
  assert.deepEqual(await tab.listed(), ['auth/a/rest', 'auth/b/rest']);
  await tab.reads('[open] .name', ['auth/b/rest']);
});
