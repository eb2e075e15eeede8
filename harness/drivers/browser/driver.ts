// Judges a module inside a page of headless Chromium. This process only carries lines to and from the page.
//
//   node driver.ts [MODULE]    The default is @qwen-code/sdk. docs/browser.md says what another module exports.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { Chromium } from './chromium.ts';

type Value = { value?: unknown; description?: string };
type Evaluated = { exceptionDetails?: { text: string; exception?: Value } };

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

/** Opens an empty page at ORIGIN, and returns a function that runs a script in it. */
async function openPage(): Promise<(script: string) => Promise<void>> {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<link rel=icon href=data:,>'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Map hosts so that every driver's page has the same origin, whatever its port, and reaches no other machine.
  const hosts = `MAP localhost:80 127.0.0.1:${(server.address() as AddressInfo).port}, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const chromium = new Chromium(process.env.CHROMIUM ?? 'chromium', [`--host-resolver-rules=${hosts}`])
    .on('exit', fail)
    .on('Inspector.targetCrashed', () => fail('the page crashed'))
    .on('Runtime.bindingCalled', ({ payload }: { payload: string }) => process.stdout.write(`${payload}\n`))
    .on('Runtime.consoleAPICalled', ({ args }: { args: Value[] }) => console.error(...args.map((arg) => arg.description ?? arg.value)))
    .on('Runtime.exceptionThrown', (event: Evaluated) => console.error(thrownIn(event)))
    // Only the browser's console says why a request failed.
    .on('Log.entryAdded', ({ entry }: { entry: { text: string } }) => console.error(entry.text));

  const { targetId } = await chromium.send<{ targetId: string }>('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await chromium.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true });
  const send = <Result>(method: string, params = {}) => chromium.send<Result>(method, params, sessionId);
  const { errorText } = await send<{ errorText?: string }>('Page.navigate', { url: ORIGIN });
  if (errorText) fail(`the page didn't load: ${errorText}`);
  await Promise.all([send('Log.enable'), send('Runtime.enable'), send('Runtime.addBinding', { name: 'reply' })]);
  return async (expression) => {
    const thrown = thrownIn(await send('Runtime.evaluate', { expression }));
    if (thrown) fail(thrown);
  };
}

function thrownIn({ exceptionDetails: details }: Evaluated): string | undefined {
  return details && `${details.text} ${details.exception?.description ?? details.exception?.value}`;
}

process.on('uncaughtException', fail);
const [script, evaluate] = await Promise.all([bundle(resolve(process.argv[2] ?? `${import.meta.dirname}/../qwen-sdk/sdk.ts`)), openPage()]);
await evaluate(script);
createInterface({ input: process.stdin })
  .on('line', (line) => evaluate(`request(${JSON.stringify(line)})`))
  .on('close', () => process.exit(0));
