name: A POST about a session names it in Acp-Session-Id
clause: acp-transport
rule: 2
transports: acp-http
each:
  prompt: {method: session/prompt, params: {sessionId: $s, prompt: [{type: text, text: SAY_HELLO}]}}
  cancel: {method: session/cancel, params: {sessionId: $s}}
  close: {method: session/close, params: {sessionId: $s}}
  load: {method: session/load, params: {sessionId: $s}, rule: 7}
  set-mode: {method: session/set_mode, params: {sessionId: $s, modeId: plan}}
  set-option: {method: session/set_config_option, params: {sessionId: $s, configId: mode, value: plan}, edition: 3}
setup:
  - session: s
  - start: {as: c, request: $method, body: $params}
  - daemon.saw: $method
steps:
  - daemon.saw: {op: $method, headers: {acp-session-id: $s}}
