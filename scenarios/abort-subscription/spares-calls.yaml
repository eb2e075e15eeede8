name: Ending a subscription leaves pending calls, the turn and `connected` alone
clause: abort-subscription
rule: 2
daemon: {blockingPrompts: true}
each:
  abort: {end: {abort: a}}
  leave: {end: {leave: a}, rule: 5}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.hold: $anyOp
  - start: {as: slow, request: any}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: $anyOp
  - next: {from: a, containing: Hello}
  - state: {connected: true}
steps:
  - $end
  - pending: turn
  - daemon.release: $anyOp
  - await: {call: slow, status: 2xx}
  - daemon.finish: {session: $s}
  - await: {call: turn, reply: {stopReason: end_turn}}
  - state: {connected: true}
