name: A team's method is answered, rerouted and journalled
clause: x-scripting
rule: 3
transports: acp
setup:
  - newSession: s
steps:
  - daemon.answer: {op: _team/list, with: {result: [7]}}
  - daemon.reroute: {op: _team/list, to: session-stream}
    when: acp-http
  - ask: {acp: _team/other, rpcError: {code: -32601}}
  - ask: {acp: _team/list, params: {page: 2}, reply: [7]}
  - daemon.saw: {op: _team/list, body: {$exactly: {page: 2}}, times: 1, bind: {seen: ''}}
  - heard: {to: _team/list, each: {stream: session}}
    when: acp-http
  - check: {that: seen, is: {method: _team/list, route: null}}
    when: acp-ws
