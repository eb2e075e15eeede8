// One `qwen serve` process, with a home, a workspace and a model of its own.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

import { startModel, type Model } from './model.ts';
import type { Release } from './release.ts';

export interface Address {
  url: string;
  token: string;
  workspace: string;
  /** The daemon's process id. Its agents are children of that process. */
  pid: number;
}

const START_MS = 120_000;
const STOP_MS = 15_000;
const LOG_CHARS = 8_000;

const LOOPBACK_ARGS = ['--hostname=127.0.0.1', '--port=0'];
// Optional flags: a release that lacks one is started without it.
const OPTIONAL_ARGS = [
  '--no-web',
  '--enable-session-shell',
  // On a busy machine the daemon's agent can take more than the usual 10 s to start.
  `--initialize-timeout-ms=${START_MS}`,
];

// These settings stop the daemon from using the network, or asking the model for more than the turn itself.
const SETTINGS = {
  general: { enableAutoUpdate: false },
  memory: { enableManagedAutoMemory: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'openai' } },
  telemetry: { enabled: false },
  tools: { approvalMode: 'default' },
  ui: { enableFollowupSuggestions: false },
};

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Those of the launcher's flags that the release's own help lists. */
async function ownArgs({ version, cli, pinned }: Release, place: Place): Promise<string[]> {
  if (pinned) return [...LOOPBACK_ARGS, ...OPTIONAL_ARGS];
  const help = await promisify(execFile)(process.execPath, [cli, 'serve', '--help'], { ...place, timeout: START_MS });
  const listed = new Set(help.stdout.match(/(?<=^ +(?:-\w, )?--)[\w-]+/gm));
  const isListed = (arg: string): boolean => listed.has(arg.replace(/^--(?:no-)?|=.*/g, ''));
  if (!LOOPBACK_ARGS.every(isListed)) throw new Error(`release ${version} has no daemon: it lacks \`qwen serve\``);
  return [...LOOPBACK_ARGS, ...OPTIONAL_ARGS.filter(isListed)];
}

/** Kills a process, or for a negative id a process group, unless it has ended already. */
function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export class Sandbox {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'qwen-daemon-')));
  readonly #token = randomBytes(24).toString('hex');
  #model?: Model;
  #daemon?: ChildProcess;
  #log = '';

  /** Resolves with the end of the daemon's log, when it has exited. */
  exited: Promise<string> = Promise.resolve('');

  async start(release: Release, serveArgs: string[], settings: object): Promise<Address> {
    const home = join(this.#root, 'home');
    const workspace = join(this.#root, 'workspace');
    mkdirSync(join(home, '.qwen'), { recursive: true });
    mkdirSync(workspace);
    writeFileSync(join(home, '.qwen/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
    writeFileSync(join(workspace, 'README.md'), '# Demo\n\nHello.\n');
    this.#model = await startModel(workspace);

    const place = {
      cwd: workspace,
      env: {
        PATH: process.env.PATH,
        HOME: home,
        TMPDIR: this.#root,
        QWEN_SERVER_TOKEN: this.#token,
        OPENAI_BASE_URL: this.#model.url,
        OPENAI_MODEL: 'scripted',
        OPENAI_API_KEY: 'none',
      },
    };
    const args = [release.cli, 'serve', ...(await ownArgs(release, place)), ...serveArgs];
    const daemon = spawn(process.execPath, args, {
      ...place,
      // The daemon gets its own process group, which Ctrl-C does not reach and `stop` can end. So does each agent.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#daemon = daemon;
    this.exited = once(daemon, 'exit').then(() => this.#tail());
    const url = await this.#listening(daemon);
    await this.#ready(url);
    return { url, token: this.#token, workspace, pid: daemon.pid as number };
  }

  /** Waits on a workspace route, since the daemon listens before it has loaded and refuses upgrades until then. */
  async #ready(url: string): Promise<void> {
    const headers = { authorization: `Bearer ${this.#token}` };
    const response = await fetch(`${url}/workspace/agents`, { headers, signal: AbortSignal.timeout(START_MS) });
    const body = await response.text();
    // A release without this route has at least loaded its routes.
    if (!response.ok && response.status !== 404) {
      throw new Error(`the daemon isn't ready: ${response.status} ${body}\n${this.#tail()}`);
    }
  }

  #tail(): string {
    return this.#log.replaceAll(this.#token, '<token>');
  }

  #listening(daemon: ChildProcess): Promise<string> {
    return new Promise((resolve, reject) => {
      for (const output of [daemon.stdout, daemon.stderr]) {
        output?.setEncoding('utf8').on('data', (text: string) => {
          this.#log += text;
          const url = /listening on (http:\/\/127\.0\.0\.1:\d+)\D/.exec(this.#log)?.[1];
          this.#log = this.#log.slice(-LOG_CHARS);
          if (url) resolve(url);
        });
      }
      this.exited.then((log) => reject(new Error(`the daemon exited at its start:\n${log}`)), reject);
      const late = (): void => reject(new Error(`the daemon didn't start in time:\n${this.#tail()}`));
      setTimeout(late, START_MS).unref();
    });
  }

  /** Kills the daemon's agents, which are those of its descendants that have the flag `--acp`. */
  async killAgents(): Promise<void> {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args=']);
    const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/));
    const family = [`${this.#daemon?.pid}`];
    for (const parent of family) {
      for (const [pid = '', , ...args] of processes.filter(([, ppid]) => ppid === parent)) {
        family.push(pid);
        if (args.includes('--acp')) kill(Number(pid));
      }
    }
  }

  /** Lets the daemon shut down in good order, ends whatever it left, and removes its files. */
  async stop(): Promise<void> {
    const pid = this.#daemon?.pid;
    if (pid !== undefined) {
      this.#daemon?.kill('SIGTERM');
      await Promise.race([this.exited, delay(STOP_MS, undefined, { ref: false })]);
      kill(-pid);
    }
    this.#model?.close();
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }
}
