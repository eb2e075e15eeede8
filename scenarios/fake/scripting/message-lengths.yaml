name: WebSocket messages of every length class arrive
clause: x-scripting
rule: 4
transports: acp-ws
each:
  empty: {length: 0}
  longest-in-7-bits: {length: 125}
  shortest-in-16-bits: {length: 126}
  longest-in-16-bits: {length: 65535}
  shortest-in-64-bits: {length: 65536}
  large: {length: 8388608}
setup:
  - newSession: s
steps:
  - daemon.send: {session: $s, raw: &text {$repeat: {text: a, times: $length}}}
  - hear: {type: unreadable, is: {text: *text}}
  - ask: {acp: authenticate}
