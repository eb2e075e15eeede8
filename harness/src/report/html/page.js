// The address holds the filters and the place, and the history entry holds what is open and the focus. `show` makes the page match.

const FILTERS = ['search', 'clause', 'wire', 'outcome'];
/** Each is also the `data-` attribute of what it names. */
const PLACES = ['case', 'fault', 'shape', 'section'];

const form = document.getElementById('filters');
const { search, clause, wire, shown, widen, clear } = form.elements;
const boxes = [...form.querySelectorAll('[name=outcome]')];
const outcomes = boxes.map((box) => box.value);
const urgent = outcomes.filter((outcome) => !['pass', 'skip'].includes(outcome));
const folds = [...document.querySelectorAll('details')];
const cases = folds.filter(({ dataset }) => dataset.case);
const unit = cases.some(({ dataset }) => dataset.rounds) ? 'result' : 'case';
/** What the keyboard can be on when the reader leaves a history entry. */
const stops = [...document.querySelectorAll('a, summary, button, input, select')];
const unknown = document.getElementById('unknown');
const linked = make('p', { className: 'linked' }, 'The filters would hide this case. It is listed because the address names it.');

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const filtersOf = (view) => Object.fromEntries(FILTERS.map((name) => [name, view[name]]));
const kindIn = (names) => PLACES.find((kind) => names[kind]);
const kindOf = (fold) => kindIn(fold.dataset);
// Not its position, because a reload may bring the report of a newer run.
const nameOf = (fold) => `${kindOf(fold)} ${fold.dataset[kindOf(fold)]}`;
const openFolds = (opening) => folds.filter((fold) => fold.open || fold === opening).map(nameOf);
const count = (list) => list.reduce((sum, { dataset }) => sum + Number(dataset.rounds ?? 1), 0);

function placeOf(view) {
  const kind = kindIn(view);
  return kind && [...document.querySelectorAll(`[data-${kind}]`)].find(({ dataset }) => dataset[kind] === view[kind]);
}

const inCell = (view) => ({ dataset }) => ['clause', 'wire'].every((name) => !view[name] || view[name] === dataset[name]);

/** Until outcomes are chosen, the list has what needs attention, if anything does. A search finds everything. */
function outcomesOf(view) {
  if (view.outcome) return view.outcome === 'all' ? outcomes : view.outcome.split(',');
  const needsAttention = cases.filter(inCell(view)).some(({ dataset }) => urgent.includes(dataset.outcome));
  return needsAttention && !view.search ? urgent : outcomes;
}

/** The cases that have the search's words, and those of them that the other filters let through. */
function select(view) {
  const [words, wanted] = [view.search?.toLowerCase().match(/\S+/g) ?? [], outcomesOf(view)];
  const found = cases.filter((element) => words.every((word) => searchText(element).includes(word)));
  return { found, chosen: found.filter(inCell(view)).filter(({ dataset }) => wanted.includes(dataset.outcome)) };
}

function status(view, found, visible) {
  const [total, hidden] = [count(cases), count(found.filter((element) => element.hidden))];
  const rows = unit === 'result' ? `, in ${visible.length} row${visible.length === 1 ? '' : 's'}` : '';
  const text = `${count(visible)} of ${total} ${unit}${total === 1 ? '' : 's'} shown${rows}.`;
  if (view.search && !found.length) return `${text} No name, rule, step or trace has “${view.search.trim()}”.`;
  if (view.search && hidden) return `${text} The other filters hide ${hidden} that match${hidden === 1 ? 'es' : ''}.`;
  if (visible.length) return text;
  const unticked = new Set(cases.filter(inCell(view)).map(({ dataset }) => dataset.outcome));
  if (unticked.size) return `${text} Those here ended in ${[...unticked].join(' or ')}.`;
  return `${text} This run has none${view.clause ? ` of “${view.clause}”` : ''}${view.wire ? ` on “${view.wire}”` : ''}.`;
}

/** Says so if the address names what the page lacks, or a case that the filters would hide. */
function explainPlace(view, chosen) {
  const [kind, place] = [kindIn(view), placeOf(view)];
  unknown.hidden = !kind || Boolean(place);
  if (!unknown.hidden) unknown.textContent = `This run has no ${kind} named “${view[kind]}”.`;
  if (kind === 'case' && place && !chosen.includes(place)) place.querySelector('.body').before(linked);
  else linked.remove();
}

function show(open) {
  const view = address();
  const [place, { found, chosen }] = [placeOf(view), select(view)];
  for (const control of [search, clause, wire]) {
    const value = view[control.name] ?? '';
    if (control.value !== value) control.value = value;
  }
  const wanted = outcomesOf(view);
  for (const box of boxes) box.checked = wanted.includes(box.value);

  const kept = new Set([place, ...chosen]);
  for (const element of cases) element.hidden = !kept.has(element);
  for (const fold of folds) {
    fold.open = open.includes(nameOf(fold));
    if (fold.open) furnish(fold);
  }
  explainPlace(view, chosen);

  const visible = cases.filter((element) => !element.hidden);
  shown.value = status(view, found, visible);
  widen.hidden = !view.search || found.every((element) => !element.hidden);
  clear.hidden = visible.length === cases.length && !view.search;
}

/** Makes `view` the page's address, in a new history entry unless it `amends` the current one. */
function go(view, { open, amends = false }) {
  if (!amends) history.replaceState({ ...history.state, focus: stops.indexOf(document.activeElement) }, '');
  history[amends ? 'replaceState' : 'pushState']({ open }, '', hashOf(view));
  show(open);
}

/** A case that is open and still listed stays in the address. */
function filter(view, amends) {
  const { chosen } = select(view);
  const opened = chosen.length === 1 ? chosen : chosen.filter((element) => element.open);
  const named = opened.find(({ dataset }) => dataset.case === address().case) ?? opened[0];
  go({ ...view, case: named?.dataset.case }, { open: openFolds(named), amends });
}

function focusOn(place) {
  const start = place.firstElementChild ?? place;
  if (start.tagName === 'H2') start.tabIndex = -1;
  start.focus({ preventScroll: true });
}

function reveal(place) {
  place.scrollIntoView();
  focusOn(place);
}

function arrive() {
  const place = placeOf(address());
  // On Back and on reload, the browser restores the scroll position once the page is as it was.
  if (history.state) {
    show(history.state.open);
    const left = stops[history.state.focus];
    if (left) left.focus({ preventScroll: true });
    else if (place) focusOn(place);
    return;
  }
  const open = openFolds(place);
  history.replaceState({ open }, '');
  show(open);
  if (location.hash) reveal(place ?? (unknown.hidden ? placeOf({ section: 'cases' }) : unknown));
}

let typing = false;
search.addEventListener('blur', () => (typing = false));
addEventListener('popstate', () => (typing = false));
form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', ({ target }) => {
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  const value = target.name === 'outcome' ? ticked.join() || 'none' : target.value;
  // A search is one step back, however many letters it has.
  filter({ ...filtersOf(address()), [target.name]: value }, typing && target === search);
  typing = target === search;
  if (form.parentElement.getBoundingClientRect().top < 0) form.parentElement.scrollIntoView();
});
for (const button of [widen, clear]) {
  button.addEventListener('click', () => {
    filter(button === widen ? { search: search.value } : { outcome: 'all' });
    search.focus();
  });
}

for (const cell of cells) {
  cell.addEventListener('click', () => {
    filter({ ...cell.dataset, outcome: 'all' });
    form.parentElement.scrollIntoView();
    cases.find((element) => !element.hidden).querySelector('summary').focus();
  });
}

document.addEventListener('click', (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    // A link that names only a place keeps the filters.
    const target = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    const view = target.outcome ? target : { ...filtersOf(address()), ...target };
    event.preventDefault();
    link.focus({ preventScroll: true });
    go(view, { open: openFolds(placeOf(view)) });
    return reveal(placeOf(view));
  }
  const fold = event.target.closest('summary')?.parentElement;
  if (!fold) return;
  event.preventDefault();
  const [view, kind] = [address(), kindOf(fold)];
  if (!fold.open) return go({ ...filtersOf(view), [kind]: fold.dataset[kind] }, { open: openFolds(fold) });
  // A case that only the address keeps in the list must not vanish as it closes.
  const leaves = placeOf(view) === fold && (kind !== 'case' || select(view).chosen.includes(fold));
  go(leaves ? filtersOf(view) : view, { open: openFolds().filter((name) => name !== nameOf(fold)), amends: true });
});
// The browser's own search opens them too.
document.addEventListener('toggle', ({ target }) => target.open && furnish(target), true);

// Whatever takes the focus must stay clear of the filters, which stick to the top.
const measure = () => document.documentElement.style.setProperty('--filters', `${form.offsetHeight}px`);
new ResizeObserver(measure).observe(form);
measure();
addEventListener('popstate', arrive);
arrive();
