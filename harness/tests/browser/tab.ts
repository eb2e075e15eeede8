// A report in a tab, used as a person would: with the mouse, the keyboard and the browser's own buttons.
import assert from 'node:assert/strict';
import { after, afterEach } from 'node:test';
import { pathToFileURL } from 'node:url';
import { type KeyInput, type Page, startChromium } from '../../drivers/browser/chromium.ts';

/** Only a test that is going to fail waits this long. */
const WAIT_TIMEOUT_MS = 60_000;

/** What every script in the page is given. */
function helpers() {
  return {
    one: <E extends HTMLElement>(selector: string) => document.querySelector<E>(selector)!,
    /** The visible elements. */
    all: <E extends HTMLElement>(selector: string) => [...document.querySelectorAll<E>(selector)].filter((it) => it.checkVisibility()),
    inView(element: Element) {
      const { left, top, width, height } = element.getClientRects()[0]!;
      return [3, height - 3].every((down) => element.contains(document.elementFromPoint(left + width / 2, top + down)));
    },
    isRed(element: Element) {
      const canvas = document.createElement('canvas').getContext('2d')!;
      canvas.fillStyle = getComputedStyle(element).backgroundColor;
      canvas.fillRect(0, 0, 1, 1);
      const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
      return red > green + 10 && Math.abs(green - blue) < 20;
    },
  };
}

/** A function that runs in the page, so it can use only its arguments. */
export type Script<Result, Arguments extends unknown[] = []> = (page: ReturnType<typeof helpers>, ...rest: Arguments) => Result;

function expression<Arguments extends unknown[]>(script: Script<unknown, Arguments>, rest: Arguments): string {
  return `(${script})((${helpers})(), ...${JSON.stringify(rest)})`;
}

const browser = await startChromium(['--disable-smooth-scrolling']);
const pages: Page[] = [];
const thrown: unknown[] = [];

after(() => browser.close());
afterEach(async () => {
  await Promise.all(pages.splice(0).map((page) => page.close()));
  assert.deepEqual(thrown.splice(0), [], "the page's script threw");
});

/** The selector of a case. */
export function caseNamed(name: string): string {
  return `[data-case="${name}"]`;
}

export function openReport(path: string): Promise<Tab> {
  return openTab(pathToFileURL(path).href);
}

export async function openTab(address: string): Promise<Tab> {
  const page = await browser.newPage();
  pages.push(page);
  page.on('pageerror', (error) => thrown.push(error));
  page.setDefaultTimeout(WAIT_TIMEOUT_MS);
  await page.emulateFocusedPage(true);
  const tab = new Tab(page);
  await tab.resize(1200);
  await page.goto(address);
  return tab;
}

export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  eval<Result, Arguments extends unknown[]>(script: Script<Result, Arguments>, ...rest: Arguments): Promise<Result> {
    return this.page.evaluate(expression(script, rest)) as Promise<Result>;
  }

  async until<Arguments extends unknown[]>(condition: Script<boolean, Arguments>, ...rest: Arguments): Promise<void> {
    await this.page.waitForFunction(expression(condition, rest), { polling: 20 });
  }

  async resize(width: number): Promise<void> {
    await this.page.setViewport({ width, height: 700 });
    await this.until((_, wanted) => innerWidth === wanted, width);
  }

  /** Unlike Puppeteer's own `click`, this also scrolls to an element that the filters cover. */
  async click(selector: string): Promise<void> {
    const { x, y } = await this.eval(({ one, inView }, wanted) => {
      const target = one(wanted);
      if (!inView(target)) target.scrollIntoView({ block: 'center' });
      const box = target.getClientRects()[0]!;
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, selector);
    await this.page.mouse.click(x, y);
  }

  async press(key: KeyInput, holding?: 'Shift' | 'Control'): Promise<void> {
    if (holding) await this.page.keyboard.down(holding);
    await this.page.keyboard.press(key);
    if (holding) await this.page.keyboard.up(holding);
  }

  /** Types over what the search box holds. */
  async search(text: string): Promise<void> {
    await this.click('[name=search]');
    await this.press('a', 'Control');
    await this.page.keyboard.type(text);
  }

  /** Clicks a button, and returns what that put on the clipboard. */
  async copy(button: string): Promise<string> {
    await this.click(button);
    await this.until(({ one }, wanted) => one(wanted).innerText === 'Copied', button);
    await this.eval(() => document.body.append(Object.assign(document.createElement('textarea'), { id: 'pasted' })));
    await this.page.focus('#pasted');
    await this.press('v', 'Control');
    await this.until(({ one }) => one<HTMLTextAreaElement>('#pasted').value !== '');
    return this.eval(({ one }) => document.body.removeChild(one<HTMLTextAreaElement>('#pasted')).value);
  }

  /** Opens a case, which need not be in the list. Returns its selector. */
  async openCase(name: string): Promise<string> {
    const selector = caseNamed(name);
    await this.search(name);
    if (!(await this.eval(({ one }, wanted) => one<HTMLDetailsElement>(wanted).open, selector))) await this.click(`${selector} summary`);
    return selector;
  }

  /** The text of each visible element, with its white space collapsed. */
  texts(selector: string): Promise<string[]> {
    return this.eval(({ all }, wanted) => all(wanted).map((it) => it.innerText.trim().replace(/\s+/g, ' ')), selector);
  }

  /** Asserts that these are the texts of the visible elements. */
  async reads(selector: string, expected: string[]): Promise<void> {
    assert.deepEqual(await this.texts(selector), expected);
  }

  /** Asserts that some visible element has this in its text. */
  async shows(selector: string, part: string): Promise<void> {
    const texts = await this.texts(selector);
    assert.ok(texts.some((text) => text.includes(part)), `${part} is not in ${JSON.stringify(texts, null, 2)}`);
  }

  /** The names of the cases in the list. */
  listed(): Promise<string[]> {
    return this.texts('.case .name');
  }

  address(): Promise<string> {
    return this.eval(() => location.href);
  }
}
