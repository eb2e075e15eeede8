name: What a transport sends by itself, for an abort and a dispose, has the same headers as a call
clause: acp-transport
rule: 1
edition: 3
typed: never
transports: acp-http
each:
  connection: {ops: [cancel, vote, disconnect], header: {acp-connection-id: {$type: string}}}
  session: {ops: [cancel, vote], header: {acp-session-id: $s}, rule: 2}
  cookie: {ops: [cancel, vote, disconnect], header: {cookie: {$contains: affinity=one}}, rule: 3}
setup:
  - daemon.framing: {cookie: true}
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - next: {from: a, containing: proceed_once}
steps:
  - abort: turn
  # Whether each message is sent at all is for other rules to judge.
  - outlast: 100
  - dispose
  - outlast: 50
  - daemon.saw: {op: {$oneOf: $ops}, headers: {$not: $header}, times: 0}
