// Runs the real daemon on loopback, in a temporary folder, with a scripted model.
//
//   node harness/upstream/daemon.ts [--release VERSION] [--settings FILE] [SERVE_ARGS...]
//     prints {url, token, workspace, pid} as one line, and stops on SIGINT, SIGTERM or the end of stdin;
//     the line `kill-agents` on stdin kills the daemon's agents
//   node harness/upstream/daemon.ts [--release VERSION] [--settings FILE] [SERVE_ARGS...] --exec COMMAND [ARGS...]
//     runs COMMAND with DAEMON_URL, DAEMON_TOKEN, DAEMON_WORKSPACE and DAEMON_PID, and exits with its status
//
// VERSION is a published release, in place of the pinned one.
// Each section of the JSON in FILE replaces that section of the daemon's settings.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';

import { pinnedRelease, publishedRelease } from './release.ts';
import { Sandbox, type Address } from './sandbox.ts';

const signalled = new Promise<NodeJS.Signals>((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});

function statusAfter(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

async function serve(sandbox: Sandbox, address: Address): Promise<number> {
  const unread = once(process.stdout, 'error');
  console.log(JSON.stringify(address));
  const died = sandbox.exited.then((log) => Promise.reject(new Error(`the daemon exited:\n${log}`)));
  await Promise.race([signalled, obeyStdin(sandbox), unread, died]);
  return 0;
}

/** Resolves at the end of stdin. */
async function obeyStdin(sandbox: Sandbox): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    if (line === 'kill-agents') await sandbox.killAgents();
  }
}

async function execute([program = '', ...args]: string[], address: Address): Promise<number> {
  const { url, token, workspace, pid } = address;
  const env = { ...process.env, DAEMON_URL: url, DAEMON_TOKEN: token, DAEMON_WORKSPACE: workspace, DAEMON_PID: `${pid}` };
  const child = spawn(program, args, { env, stdio: 'inherit' });
  void signalled.then((signal) => child.kill(signal));
  const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return status ?? statusAfter(signal);
}

/** Takes `FLAG VALUE` or `FLAG=VALUE` out of `args`. */
function takeOption(args: string[], flag: string): string | undefined {
  const at = args.findIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  if (at < 0) return undefined;
  const value = args[at] === flag ? args.splice(at, 2)[1] : args.splice(at, 1)[0]?.slice(flag.length + 1);
  if (!value) throw new Error(`${flag} needs a value`);
  return value;
}

async function main(args: string[]): Promise<number> {
  const split = args.indexOf('--exec');
  const command = split < 0 ? undefined : args.splice(split).slice(1);
  if (command?.length === 0) throw new Error('--exec needs a command');
  const settingsFile = takeOption(args, '--settings');
  const settings = settingsFile === undefined ? {} : (JSON.parse(readFileSync(settingsFile, 'utf8')) as object);
  const wanted = takeOption(args, '--release');
  const release = wanted === undefined ? pinnedRelease() : publishedRelease(wanted);
  const sandbox = new Sandbox();
  try {
    const started = await Promise.race([sandbox.start(release, args, settings), signalled]);
    if (typeof started === 'string') return statusAfter(started);
    return await (command ? execute(command, started) : serve(sandbox, started));
  } finally {
    await sandbox.stop();
  }
}

const status = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`harness/upstream/daemon.ts: ${error instanceof Error ? error.message : String(error)}`);
  return 2;
});
process.exit(status);
