// Starts the machine's Chromium, headless.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, defaultArgs, launch } from 'puppeteer-core';

export type { Browser, KeyInput, Page } from 'puppeteer-core';

const FLAGS = [
  '--no-proxy-server',
  '--disable-component-update',
  // Each of these features would start a process that the page doesn't need.
  '--disable-features=WebUIOmniboxFullPopup,InitialWebUI,SpareRendererForSitePerProcess',
  '--disable-gpu',
  '--disable-quic',
  // Chromium's sandbox won't start as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

// The harness ends a driver by killing its process group, which leaves Puppeteer no time to tidy up. Chromium has a group
// of its own, and exits when its pipe closes. This script then removes its profile.
const WRAPPER = '"$0" "$@" >"$PROFILE/log" 2>&1 || tail -c 2000 "$PROFILE/log" >&2; rm -rf "$PROFILE"';

export async function startChromium(flags: string[]): Promise<Browser> {
  const program = process.env.CHROMIUM ?? 'chromium';
  const profile = mkdtempSync(join(tmpdir(), 'chromium-'));
  const args = await defaultArgs({ userDataDir: profile, args: [...FLAGS, ...flags] });
  const browser = launch({
    executablePath: '/bin/sh',
    ignoreDefaultArgs: true,
    // Scrollbars take up room, which a test of a layout must see.
    args: ['-c', WRAPPER, program, ...args.filter((flag) => flag !== '--hide-scrollbars')],
    env: { ...process.env, PROFILE: profile },
    dumpio: true,
    pipe: true,
    // Watching the network would copy each message of the page to this process.
    networkEnabled: false,
    // A busy machine may be slow, and the caller has a deadline of its own.
    timeout: 0,
    // Puppeteer would kill the wrapper along with Chromium.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  return browser.catch((cause: Error) => {
    throw new Error(`${program} didn't start; CHROMIUM can name another program\n${cause.message}`);
  });
}
