name: The timeout also runs while the first call connects
clause: fetch-timeout
rule: 1
each:
  initialize: {transports: acp, held: initialize}
  upgrade: {transports: acp-ws, held: upgrade}
  reply-stream: {transports: acp-http, held: connection-stream, edition: 3}
steps:
  # On a slow machine, the time may be up before the request is sent.
  - daemon.hold: {op: $held, optional: true}
  - call: {request: any, timeoutMs: 50, error: any, notBeforeMs: 40}
