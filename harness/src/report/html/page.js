const filters = document.getElementById('filters');
const { search, clause, transport, shown } = filters.elements;
const outcomes = [...filters.querySelectorAll('[name=outcome]')];
const cases = [...document.querySelectorAll('.case')].map((element) => ({
  element,
  text: [...element.querySelectorAll('summary, .message')].map((part) => part.textContent).join(' ').toLowerCase(),
}));

function apply() {
  const words = search.value.toLowerCase().split(/\s+/);
  const wanted = outcomes.filter((box) => box.checked).map((box) => box.value);
  for (const { element, text } of cases) {
    element.hidden = !(
      wanted.includes(element.dataset.outcome) &&
      ['', element.dataset.clause].includes(clause.value) &&
      ['', element.dataset.transport].includes(transport.value) &&
      words.every((word) => text.includes(word))
    );
  }
  const visible = cases.filter(({ element }) => !element.hidden);
  shown.value = `${visible.length} of ${cases.length} shown`;
  if (visible.length === 1) visible[0].element.open = true;
}

filters.addEventListener('input', apply);
filters.addEventListener('submit', (event) => event.preventDefault());
for (const cell of document.querySelectorAll('#matrix button')) {
  cell.addEventListener('click', () => {
    filters.reset();
    clause.value = cell.dataset.clause;
    transport.value = cell.dataset.transport;
    apply();
    document.getElementById('cases').scrollIntoView();
  });
}

// The page opens on what needs attention, if anything does.
const quiet = outcomes.filter((box) => ['pass', 'skip'].includes(box.value));
if (quiet.length !== outcomes.length) quiet.forEach((box) => (box.checked = false));
apply();
