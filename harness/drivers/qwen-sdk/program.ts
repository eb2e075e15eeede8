// One turn with the SDK's session-level client, used as its README shows. For `run --program`.
import { DaemonClient, DaemonSessionClient } from '@qwen-code/sdk/daemon';

const { DAEMON_URL: baseUrl = '', DAEMON_TOKEN: token, DAEMON_PROMPT: text = '' } = process.env;
const daemon = new DaemonClient({ baseUrl, token });
const { workspaceCwd } = await daemon.capabilities();
const session = await DaemonSessionClient.createOrAttach(daemon, { workspaceCwd, sessionScope: 'thread' });

type EventData = { requestId?: string; update?: { sessionUpdate: string; content?: { text?: string } } };
let answer = '';
const listening = new AbortController();
const events = (async () => {
  for await (const event of session.events({ signal: listening.signal })) {
    if (event.originatorClientId !== session.clientId) continue;
    const { requestId = '', update } = event.data as EventData;
    if (event.type === 'permission_request') {
      await session.respondToSessionPermission(requestId, { outcome: { outcome: 'cancelled' } });
    } else if (update?.sessionUpdate === 'agent_message_chunk') {
      answer += update.content?.text ?? '';
    }
  }
})();

const interrupted = new AbortController();
process.once('SIGINT', () => interrupted.abort());
try {
  const { stopReason } = await session.prompt({ prompt: [{ type: 'text', text }] }, interrupted.signal);
  console.log(answer);
  process.exitCode = stopReason === 'end_turn' ? 0 : 1;
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
listening.abort();
await events;
