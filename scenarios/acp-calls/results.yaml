name: The caller gets the agent's result
clause: acp-calls
rule: 2
typed: only
transports: acp
each:
  load:
    method: session/load
    params: {sessionId: $s}
    result: {modes: {currentModeId: plan, availableModes: [{id: plan, name: Plan, description: Only reads}]}}
  resume:
    method: session/resume
    params: {sessionId: $s}
    result: &options {configOptions: [{id: mode, name: Mode, category: mode, type: select, currentValue: plan, options: [{value: plan, name: Plan}]}]}
  set-option: {method: session/set_config_option, params: {sessionId: $s, configId: mode, value: plan}, result: *options}
  list:
    method: session/list
    params: {}
    result: {sessions: [{sessionId: s1, cwd: /workspace, title: First, updatedAt: "2026-01-02T03:04:05Z"}], nextCursor: page-2}
  extension: {method: _team/widgets/list, params: {}, result: {widgets: [{size: 0}, null], more: false}}
  prompt: {method: session/prompt, params: {sessionId: $s, prompt: [{type: text, text: Hi}]}, result: {stopReason: end_turn, _meta: {tokens: 7}}, edition: 3}
  # Over HTTP, the client would ask for the stream of a session that the daemon lacks.
  new-session: {transports: acp-ws, method: session/new, params: {}, result: {sessionId: s2, modes: {currentModeId: plan, availableModes: [{id: plan, name: Plan}]}}, edition: 3}
setup:
  - session: s
  - daemon.answer: {op: $method, with: {result: $result}}
steps:
  - call: {request: $method, body: $params, reply: $result}
