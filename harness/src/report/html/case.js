// What a case or a fault gains when it first opens: its rule, its scenario and its buttons.

const LINES_AROUND_A_FAILURE = 40;
const template = (id) => document.getElementById(id);
const hashOf = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`.replaceAll('%2F', '/').replaceAll('%2C', ',');

// The file holds a long text of a trace only once.
for (const copy of document.querySelectorAll('q[cite]')) copy.append(document.querySelector(copy.getAttribute('cite')).textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The lines of a case's scenario. Other rows of `each` are `aside`, and so is what is far from a failure, except its own row. */
function scenarioLines({ dataset }) {
  const lines = template(`scenario-${dataset.scenario}`).content.textContent.trimEnd().split('\n');
  const failed = Number(dataset.line);
  let [inEach, inOtherRow, rowIndent] = [false, false, undefined];
  return lines.map((text, index) => {
    const [, indent, key] = text.match(/^( *)([^\s#:'"]+):/) ?? [];
    if (indent === '') [inEach, inOtherRow] = [key === 'each', false];
    else if (inEach && key && indent === (rowIndent ??= indent)) inOtherRow = !dataset.case.includes(`.${key}/`);
    const number = index + 1;
    const aside = inEach ? inOtherRow : Math.abs(number - failed) > LINES_AROUND_A_FAILURE;
    return { number, text, failed: number === failed, aside };
  });
}

function scenario(element) {
  const lines = scenarioLines(element).flatMap(({ number, text, failed, aside }, index, all) => {
    if (aside) return all[index - 1]?.aside ? [] : make('span', { className: 'same' }, '…');
    const line = make('span', { className: failed ? 'wrong' : '' }, text);
    line.dataset.line = number;
    return line;
  });
  const { path } = template(`scenario-${element.dataset.scenario}`).dataset;
  const place = element.dataset.line ? `${path}:${element.dataset.line}` : path;
  return make('section', {}, make('h3', {}, `Steps, from ${place}`), make('pre', { className: 'steps' }, ...lines));
}

function copyButton(label, text, className = '') {
  const button = make('button', { ariaLive: 'polite', className }, label);
  button.onblur = () => (button.textContent = label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = 'Copied';
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      prompt(label, text);
    }
  };
  return button;
}

function unfoldButton(trace) {
  const button = make('button', {}, 'Unfold all messages');
  button.onclick = () => {
    const unfolds = button.classList.toggle('on');
    button.textContent = unfolds ? 'Fold all messages' : 'Unfold all messages';
    for (const message of trace.querySelectorAll('p')) message.classList.toggle('whole', unfolds);
  };
  trace.onclick = ({ target }) => getSelection().isCollapsed && target.closest('p')?.classList.toggle('whole');
  return button;
}

const furnished = new WeakSet();

function furnish(element) {
  if (furnished.has(element) || element.dataset.shape) return;
  furnished.add(element);
  const find = (selector) => element.querySelector(selector);
  const [command, row] = [find('.command'), make('div', { className: 'rerun' })];
  const heading = make('h3', {}, 'Run it again');
  command.before(heading, row);
  row.append(command, copyButton('Copy', command.textContent));
  if (!element.dataset.case) return;
  // The diff, if there is one, stands beside the steps.
  heading.before(make('div', { className: 'columns' }, scenario(element), find('section') ?? ''));
  find('.trace-heading')?.append(unfoldButton(find('.trace')));
  const link = new URL(hashOf({ case: element.dataset.case }), location).href;
  find('.body').prepend(copyButton('Copy link', link, 'copy-link'), template(`rule-${element.dataset.rule}`).content.cloneNode(true));
}

const searchTexts = new WeakMap();

/** What a search looks through: all that the case shows, except the words that every case has. */
function searchText(element) {
  if (!searchTexts.has(element)) {
    const parts = [...element.querySelectorAll('.title, .notice, .diff, .trace p, .stderr'), template(`rule-${element.dataset.rule}`).content];
    const steps = scenarioLines(element).filter(({ aside }) => !aside);
    const texts = [...parts.map((part) => part.textContent), ...steps.map(({ text }) => text)];
    searchTexts.set(element, texts.join('\n').toLowerCase());
  }
  return searchTexts.get(element);
}
