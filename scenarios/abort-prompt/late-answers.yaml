name: A running turn is cancelled once, though its 202 and its reply are both late
clause: abort-prompt
rule: 2
edition: 3
transports: acp-http
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.hold: prompt
  - daemon.delay: {op: prompt, direction: response, ms: 800}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
steps:
  - abort: turn
  - daemon.saw: {op: cancel, session: $s}
  - outlast: 1000
  - daemon.saw: {op: cancel, times: 1}
