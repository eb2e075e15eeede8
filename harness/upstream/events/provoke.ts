// Makes the real daemon send every type of event that it can send offline.
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { call, hear, heard, Onlooker, openRest, readRest, send, type Json, type Wire } from './wires.ts';

const { DAEMON_WORKSPACE: workspace = '', DAEMON_PID: daemonPid = '' } = process.env;
const userFolder = join(workspace, '../home/.qwen');
const ACP: Wire[] = ['acp-http', 'acp-ws'];

/** A session, used through the REST client that created it. */
class Session {
  readonly id: string;
  readonly client: string;

  private constructor({ sessionId, clientId }: Json) {
    this.id = sessionId;
    this.client = clientId;
  }

  static async create(): Promise<Session> {
    return new Session(await call('POST /session', { sessionScope: 'thread' }));
  }

  /** `:id` in the route stands for the session. */
  call(route: string, body: object = {}): Promise<Json> {
    return call(route.replace(':id', this.id), route.startsWith('GET') ? undefined : body, this.client);
  }

  /** Does something, and returns the data of the event of this type that follows on REST. */
  async cause(type: string, action: string | (() => unknown), body?: object): Promise<Json> {
    const since = heard.length;
    await (typeof action === 'string' ? this.call(action, body) : action());
    return (await hear({ wire: 'rest', session: this.id, type }, since)).data;
  }

  prompt(text: string, until: string, more: object = {}): Promise<Json> {
    return this.cause(until, 'POST /session/:id/prompt', { prompt: [{ type: 'text', text }], ...more });
  }

  /** Listens on all three wires. */
  async watch(): Promise<Onlooker[]> {
    const since = heard.length;
    void readRest(this.id, await openRest(this.id, '?snapshot=1', { 'last-event-id': '0' }));
    const onlookers = await Promise.all(ACP.map((wire) => Onlooker.load(wire, this.id)));
    await Promise.all(onlookers.map((onlooker) => onlooker.listen()));
    await this.heardOn(ACP, 'replay_complete', since);
    return onlookers;
  }

  async heardOn(wires: Wire[], type: string, since: number): Promise<void> {
    await Promise.all(wires.map((wire) => hear({ wire, session: this.id, type }, since)));
  }

  /** Waits until all that the session has published so far has come on every wire. */
  async settle(): Promise<void> {
    const since = heard.length;
    await this.call('PATCH /session/:id/metadata', { displayName: `name ${since}` });
    await this.heardOn(['rest', ...ACP], 'session_metadata_updated', since);
  }
}

async function turns(session: Session): Promise<void> {
  await session.prompt('SAY_HELLO', 'turn_complete');
  const delivery = { kind: 'channel', target: { channelName: 'absent', type: 'user', id: 'nobody' } };
  await session.cause('followup_suggestion', () => session.prompt('SAY_HELLO', 'channel_delivery_result', { delivery }));
  await session.prompt('MODEL_FAIL', 'turn_error');
  const since = heard.length;
  await session.prompt('HANG', 'session_update');
  await hear({ session: session.id }, since, 'agent_message_chunk');
  const { promptId } = await session.prompt('SAY_HELLO', 'pending_prompt_added');
  await session.call('POST /session/:id/cancel');
  await hear({ type: 'pending_prompt_completed' }, since, promptId);
  const { snapshots } = await session.call('GET /session/:id/rewind/snapshots');
  await session.cause('session_rewound', 'POST /session/:id/rewind', { promptId: snapshots.at(-1).promptId });
}

/** Provokes the permission events. The daemon's settings require two votes. */
async function votes(session: Session): Promise<void> {
  const second = await call(`POST /session/${session.id}/load`, {});
  const { requestId } = await session.prompt('WRITE_FILE', 'permission_request');
  const route = `POST /session/${session.id}/permission/${requestId}`;
  const vote = { outcome: { outcome: 'selected', optionId: 'proceed_once' } };
  await session.call('POST /session/:id/mid-turn-message', { message: 'One more thing' });
  await session.cause('permission_forbidden', () => send(route, vote));
  await session.cause('permission_partial_vote', route, vote);
  await session.cause('turn_complete', () => call(route, vote, second.clientId));
  await session.cause('permission_already_resolved', () => send(route, vote));
}

async function sessionControls(session: Session): Promise<void> {
  await session.cause('user_shell_result', 'POST /session/:id/shell', { command: 'echo hi' });
  await session.cause('artifact_changed', 'POST /session/:id/artifacts', { title: 'Notes', workspacePath: 'README.md' });
  const locator = { type: 'workspace_file', workspacePath: 'README.md' };
  await session.cause('source_changed', 'POST /session/:id/sources', { title: 'Notes', locator });
  await session.cause('approval_mode_changed', 'POST /session/:id/approval-mode', { mode: 'auto-edit' });
  await session.cause('model_switch_failed', () => send(`POST /session/${session.id}/model`, { modelId: 'absent' }));
  const { state } = await session.call('GET /session/:id/context');
  await session.cause('model_switched', 'POST /session/:id/model', { modelId: state.models.currentModelId });
}

async function workspaceChanges(session: Session): Promise<void> {
  await session.cause('workspace_initialized', 'POST /workspace/init');
  await session.cause('memory_changed', 'POST /workspace/memory', { scope: 'workspace', content: 'Be brief.' });
  const agent = { name: 'helper', description: 'A helper', systemPrompt: 'Help with whatever is asked.', scope: 'workspace' };
  await session.cause('agent_changed', 'POST /workspace/agents', agent);
  await session.cause('tool_toggled', 'POST /workspace/tools/web_fetch/enable', { enabled: false });
  await session.cause('extensions_changed', 'POST /workspace/extensions/refresh');
  await session.cause('settings_reloaded', 'POST /workspace/reload');
}

async function git(session: Session): Promise<void> {
  const run = (...args: string[]): unknown => execFileSync('git', args, { cwd: workspace, env: { PATH: process.env.PATH } });
  const author = ['-c', 'user.name=demo', '-c', 'user.email=demo@example.com'];
  const commit = (): unknown => run(...author, 'commit', '--quiet', '--allow-empty', '--message=Nothing');
  run('init', '--quiet', '--initial-branch=main');
  commit();
  await session.cause('git_status_changed', 'GET /workspace/git');
  await session.cause('git_branch_changed', () => {
    run('checkout', '--quiet', '-b', 'topic');
    // The daemon watches the reflog, which a checkout writes before it has moved HEAD.
    commit();
  });
}

/** Provokes the MCP events. The daemon's budget allows one server. */
async function mcpServers(session: Session): Promise<void> {
  const config = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.ts')] };
  await session.cause('mcp_server_added', 'POST /workspace/mcp/servers', { name: 'first', config });
  await session.cause('mcp_server_restarted', 'POST /workspace/mcp/first/restart');
  await session.cause('mcp_server_removed', 'DELETE /workspace/mcp/servers/first');
  changeSettings({ mcpServers: { second: config, third: config } });
  await session.cause('mcp_child_refused_batch', 'POST /workspace/mcp/reload');
  await session.cause('mcp_server_changed', 'POST /workspace/mcp/second/disable');
  await session.cause('mcp_server_restart_refused', 'POST /workspace/mcp/second/restart');
  changeSettings({ mcpServers: {} });
}

function changeSettings(sections: object): void {
  const file = join(userFolder, 'settings.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...sections }));
}

/** Provokes the events about lost history. The session must have outgrown the daemon's small ring and history. */
async function lostHistory(session: Session): Promise<void> {
  const since = heard.length;
  const [overHttp] = await session.watch();
  await overHttp?.listen(1);
  await session.heardOn(['rest', 'acp-http'], 'state_resync_required', since);
}

async function failedRecording(session: Session): Promise<void> {
  for (const transcript of globSync(join(userFolder, `**/${session.id}.jsonl`))) {
    rmSync(transcript);
    mkdirSync(transcript);
  }
  const since = heard.length;
  await session.prompt('SAY_HELLO', 'session_recording_degraded');
  await session.heardOn(ACP, 'session_recording_degraded', since);
}

/** The daemon echoes a prompt's blocks in one burst. A stream's queue warns at 192 events, and holds 2 MiB. */
async function slowConsumer(): Promise<void> {
  const session = await Session.create();
  const since = heard.length;
  const burst = (size: number): object => ({ prompt: Array.from({ length: 250 }, () => ({ type: 'text', text: 'a'.repeat(size) })) });
  await session.watch();
  await session.cause('turn_complete', 'POST /session/:id/prompt', burst(1));
  await session.heardOn(ACP, 'turn_complete', since);
  await session.call('POST /session/:id/prompt', burst(10_000));
  await session.heardOn(['acp-ws'], 'client_evicted', since);
}

async function closing(): Promise<void> {
  const session = await Session.create();
  const since = heard.length;
  await session.watch();
  const late = await Onlooker.load('acp-ws', session.id);
  await session.cause('session_closed', () => call(`DELETE /session/${session.id}`));
  await late.listen();
  await Promise.all(['session_closed', 'stream_error'].map((type) => session.heardOn(['acp-ws'], type, since)));
}

async function trust(session: Session): Promise<void> {
  writeFileSync(join(userFolder, 'trustedFolders.json'), JSON.stringify({ [workspace]: 'TRUST_FOLDER' }));
  changeSettings({ security: { auth: { selectedType: 'openai' }, folderTrust: { enabled: true } } });
  await session.cause('trust_change_requested', 'POST /workspace/trust/request', { desiredState: 'untrusted' });
}

async function death(session: Session): Promise<void> {
  const since = heard.length;
  const agent = execFileSync('pgrep', ['--parent', daemonPid, '--full', '--', '--acp'], { encoding: 'utf8' });
  process.kill(Number(agent), 'SIGKILL');
  await session.heardOn(['rest', 'acp-ws'], 'session_died', since);
}

/** Fills `heard`. Returns the id of a session that did nothing, and so got only what all sessions get. */
export async function provokeAll(): Promise<string> {
  const [idle, session] = [await Session.create(), await Session.create()];
  await idle.watch();
  await session.watch();
  for (const provoke of [turns, votes, sessionControls, workspaceChanges, git, mcpServers, closing, slowConsumer, trust, lostHistory]) {
    await provoke(session);
    await session.settle();
  }
  await idle.settle();
  await failedRecording(session);
  await death(session);
  return idle.id;
}
