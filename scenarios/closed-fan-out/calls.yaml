name: When the connection dies, every pending call fails with the closed error
clause: closed-fan-out
rule: 1
typed: 8
transports: acp
each:
  reset: {how: reset}
  cut: {how: close}
  half-closed: {how: half-close}
  normal-close: {transports: acp-ws, how: {code: 1000}}
  going-away: {transports: acp-ws, how: {code: 1001}}
  error-close: {transports: acp-ws, how: {code: 1011}, edition: 3}
  private-close: {transports: acp-ws, how: {code: 4000}, edition: 3}
setup:
  - session: s
  - daemon.hold: $anyOp
  - start: {as: first, request: any}
  - daemon.saw: $anyOp
  - daemon.hold: context
    when: fetch
  - start: {as: second, request: GET /session/$s/context}
    when: fetch
  - daemon.saw: context
    when: fetch
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: prompt
steps:
  - daemon.reach: refuse
  - daemon.sever: {how: $how}
  - await: {call: first, error: closed}
  - await: {call: second, error: closed}
    when: fetch
  - await: {call: turn, error: closed}
