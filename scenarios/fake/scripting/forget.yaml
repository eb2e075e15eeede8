name: A forgotten connection gives 404, and its streams fall silent
clause: x-scripting
rule: 5
transports: acp-http
setup:
  - newSession: s
steps:
  - daemon.forget
  - post: {message: {jsonrpc: '2.0', id: later, method: session/list, params: {}}, status: 404}
  - daemon.emit: {session: $s, notes: [unheard]}
  - daemon.open: {channel: session-stream, count: 1}
  - daemon.sever: {channel: session-stream, how: end}
  - hear: {stream: session, type: end, is: {how: clean, midFrame: false}}
  - heard: {stream: session, before: {type: end}, count: 1, each: {type: fields, retry: 3000}}
