// Finds the daemon's program: the pinned one, or that of any published release.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export interface Release {
  version: string;
  /** The script that `qwen` stands for. */
  cli: string;
  /** Whether this is the pinned release, the only one known to take all of the launcher's flags. */
  pinned: boolean;
}

const PACKAGE = '@qwen-code/qwen-code';
const CACHE = join(import.meta.dirname, 'releases');
// npm would also take a path or a URL, and install whatever is there.
const VERSION_OR_TAG = /^(?!.*\.(?:tgz|tar|gz)$)[0-9a-z][0-9a-z.+-]*$/i;

function installedIn(prefix: string): Omit<Release, 'pinned'> | undefined {
  const folder = join(prefix, 'node_modules', PACKAGE);
  const manifest = join(folder, 'package.json');
  if (!existsSync(manifest)) return undefined;
  const { version, bin } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string; bin: { qwen: string } };
  return { version, cli: join(folder, bin.qwen) };
}

/** Returns the version that `wanted` stands for. An install that fails halfway leaves nothing in the cache. */
function install(wanted: string): string {
  console.error(`harness/upstream/daemon.ts: installing ${PACKAGE}@${wanted}`);
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, '.draft-'));
  try {
    const quiet = ['--no-save', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
    const args = ['install', '--prefix', draft, '--ignore-scripts', ...quiet, `${PACKAGE}@${wanted}`];
    execFileSync('npm', args, { stdio: ['ignore', 'ignore', 'pipe'] });
    const version = installedIn(draft)?.version ?? wanted;
    try {
      renameSync(draft, join(CACHE, version));
    } catch (error) {
      // An earlier run, or one beside this, has put it there.
      if (!installedIn(join(CACHE, version))) throw error;
    }
    return version;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: Buffer };
    throw new Error(`can't install ${PACKAGE}@${wanted}:\n${stderr?.toString().trim() || message}`, { cause: error });
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export function pinnedRelease(): Release {
  const found = installedIn(import.meta.dirname);
  if (!found) throw new Error(`the daemon isn't installed: run npm ci in ${import.meta.dirname}`);
  return { ...found, pinned: true };
}

/** `wanted` is a version, a range such as `0.23.x`, or a tag such as `latest`. Only a version needs no registry twice. */
export function publishedRelease(wanted: string): Release {
  if (!VERSION_OR_TAG.test(wanted)) throw new Error('--release needs a version, such as 0.23.0, 0.23.x or latest');
  const found = installedIn(join(CACHE, wanted)) ?? installedIn(join(CACHE, install(wanted)));
  if (!found) throw new Error(`npm didn't install ${PACKAGE}@${wanted}`);
  return { ...found, pinned: false };
}
