// Judges a module inside a page of headless Chromium. This process only carries lines to and from the page.
//
//   node driver.ts [MODULE]    The default is @qwen-code/sdk. docs/guide/browser.md says what another module exports.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { type Page, startChromium } from './chromium.ts';

const ORIGIN = 'http://localhost';

function fail(why: unknown): never {
  console.error(why instanceof Error ? why.message : why);
  process.exit(1);
}

/** One script, which gives the page the function `request`. */
async function bundle(module: string): Promise<string> {
  const contents = `
    import { answer } from '../qwen-sdk/relay.ts';
    import * as subject from ${JSON.stringify(module)};
    if (!subject.name || !subject.transports || !subject.construct) throw 'the module must export name, transports and construct';
    globalThis.request = (line) => void answer(subject, line).then(reply);`;
  const { outputFiles } = await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, keepNames: true, write: false, logLevel: 'silent' });
  return outputFiles.map((file) => file.text).join('');
}

/** Opens an empty page at ORIGIN, which has the function `reply`. */
async function openPage(): Promise<Page> {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<link rel=icon href=data:,>'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Map hosts so that every driver's page has the same origin, whatever its port, and reaches no other machine.
  const hosts = `MAP localhost:80 127.0.0.1:${(server.address() as AddressInfo).port}, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const browser = await startChromium([`--host-resolver-rules=${hosts}`]);
  browser.on('disconnected', () => fail('Chromium has exited'));
  const [page = await browser.newPage()] = await browser.pages();
  await page.goto(ORIGIN, { timeout: 0 });
  await page.exposeFunction('reply', (line: string) => void process.stdout.write(`${line}\n`));
  page.on('error', () => fail('the page crashed'));
  page.on('pageerror', (thrown) => console.error(`Uncaught ${thrown}`));
  // Only the browser's console says why a request failed.
  page.on('console', (message) => console.error(message.text()));
  return page;
}

process.on('uncaughtException', fail);
const [script, page] = await Promise.all([bundle(resolve(process.argv[2] ?? `${import.meta.dirname}/../qwen-sdk/sdk.ts`)), openPage()]);
await page.evaluate(script);
createInterface({ input: process.stdin })
  .on('line', (line) => page.evaluate(`request(${JSON.stringify(line)})`))
  .on('close', () => process.exit(0));
