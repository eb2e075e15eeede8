// A subject other than the default: @qwen-code/sdk, helped to send its token on a WebSocket as a web page must.
import { construct as plain, type Endpoint, type TransportType } from '../qwen-sdk/construct.ts';

export const name = '@qwen-code/sdk with the token in a subprotocol';
export const transports: TransportType[] = ['rest', 'acp-ws'];

/** The token of each host, since the SDK opens its socket later, and passes only a URL. */
const tokens = new Map<string, string | undefined>();

export function construct(type: TransportType, endpoint: Endpoint) {
  tokens.set(new URL(endpoint.baseUrl).host, endpoint.token);
  return plain(type, endpoint);
}

function base64url(text: string): string {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

globalThis.WebSocket = class extends WebSocket {
  constructor(url: string | URL) {
    const token = tokens.get(new URL(url).host);
    // A browser needs the daemon to choose a subprotocol, and it never echoes the token's, so offer `qwen-ws` too.
    super(url, token ? ['qwen-ws', `qwen-bearer.${base64url(token)}`] : []);
  }
};
