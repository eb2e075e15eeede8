name: The session's own mode can be set, whatever its name
clause: agent-modes
rule: 1
transports: acp
setup:
  - ask: {acp: session/new, bind: {s: /sessionId, created: ""}}
  - assume: {that: created, is: {modes: {currentModeId: {$type: string}}}, or: the session has no modes}
  - listen: {session: $s}
  # `bind` fails on a field that is absent, so it has to follow the `assume`.
  - ask: {acp: session/new, bind: {mode: /modes/currentModeId}}
steps:
  - ask: {acp: session/set_mode, session: $s, params: {modeId: $mode}, acpSchema: true}
