// Starts headless Chromium, and speaks the DevTools protocol to it over a pipe.
import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';

type Message = { id?: number; result?: unknown; error?: { message: string }; method?: string; params?: unknown };

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-extensions',
  // Each of these features would start a process that the page doesn't need.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,SpareRendererForSitePerProcess',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  // Chromium's sandbox won't start as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

// The harness ends a driver by killing its process group, which leaves no time to tidy up. So Chromium has a group of
// its own. It exits when the pipe closes, and this script then removes its profile.
const WITH_A_PROFILE = 'profile=$(mktemp -d) || exit; "$0" --user-data-dir="$profile" "$@"; status=$?; rm -rf "$profile"; exit $status';
const LOG_KEPT = 2000;

/** Emits each of the protocol's events under its name, and `exit` with an explanation. */
export class Chromium extends EventEmitter {
  readonly #commands: Writable;
  #lastId = 0;

  constructor(program: string, flags: string[]) {
    super();
    const child = spawn('sh', ['-c', WITH_A_PROFILE, program, ...FLAGS, ...flags], { detached: true, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
    const [, , stderr, commands, messages] = child.stdio as [null, null, Readable, Writable, Readable];
    let [log, unread] = ['', ''];
    stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-LOG_KEPT)));
    child.on('close', (status) => this.emit('exit', `${program} exited with status ${status}; CHROMIUM can name another program\n${log}`));
    // Ignore pipe errors: the `exit` event reports their cause.
    for (const pipe of [commands, messages]) pipe.on('error', () => {});
    this.#commands = commands;
    messages.setEncoding('utf8').on('data', (text: string) => {
      const [first, ...others] = text.split('\0');
      const parts = [unread + first, ...others];
      unread = parts.pop() ?? '';
      for (const message of parts.map((part) => JSON.parse(part) as Message)) this.emit(message.method ?? `${message.id}`, message.params ?? message);
    });
  }

  send<Result>(method: string, params: object, sessionId?: string): Promise<Result> {
    const id = ++this.#lastId;
    this.#commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) =>
      this.once(`${id}`, ({ result, error }: Message) => (error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result as Result))),
    );
  }
}
