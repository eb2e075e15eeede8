name: The journal has the params as each wire reads them
clause: x-scripting
rule: 6
transports: acp
setup:
  - newSession: s
steps:
  - http: {request: GET /file?path=a+b&line=2&limit=x&other=1, status: 4xx}
  - daemon.saw: {op: read-file, wire: rest, params: &read {$exactly: {path: a b, line: 2}}}
  - ask: {acp: _qwen/file/read, params: {path: a b, line: 2, limit: '3'}, rpcError: {code: -32602}}
  - daemon.saw: {op: read-file, wire: $transport, params: *read}
  - ask: {acp: _qwen/session/update_metadata, session: $s, params: {displayName: flat}}
  - daemon.saw: {op: update-metadata, wire: $transport, params: {$exactly: {}}}
  - ask: {acp: odd, params: [1], rpcError: {code: -32601}}
  - daemon.saw: {op: unknown, wire: $transport, params: {$exactly: {method: odd}}}
