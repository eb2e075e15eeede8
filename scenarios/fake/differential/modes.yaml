name: A session's mode decides what a tool may do
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  - ask: {<<: &mode {rest: POST /session/$s/approval-mode, acp: session/set_mode, session: $s, headers: $me},
          body: {mode: odd, modeId: odd}, status: 400, rpcError: &invalid {code: -32602}}
  - ask: {<<: &context {rest: GET /session/$s/context, acp: _qwen/session/context, session: $s, headers: $me},
          reply: {state: {modes: {currentModeId: default}}}}
  - repeat:
      times: 2
      steps:
        - ask: {<<: *mode, body: {mode: plan, modeId: plan}}
        - ask: {<<: *context, reply: {state: {modes: {currentModeId: plan}}}}
  - ask: {<<: *mode, body: {mode: yolo, modeId: yolo}}
  - ask: {<<: *context, reply: {state: {modes: {currentModeId: yolo}}}}
  # The shell's events show that no other came before them.
  - ask: &shell {rest: POST /session/$s/shell, acp: _qwen/session/shell, session: $s, headers: $me, body: {command: "true"}}
  - hear: user_shell_result
  - heard: {type: approval_mode_changed, count: 3}

  # `yolo` writes and `plan` doesn't, and neither asks.
  - ask: &write {as: turn, acp: session/prompt, session: $s, headers: $me, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: {update: tool_call_update, where: {data: {update: {status: completed}}}}
  - hear: turn_complete
  - ask: {<<: *mode, body: {mode: auto-edit, planMode: true, modeId: plan}}
  - ask: *shell
  - hear: user_shell_result
  - ask: *write
  - hear: {update: tool_call_update, where: {data: {update: {status: failed}}}}
  - hear: turn_complete
  - heard: {type: permission_request, count: 0}

  # Only ACP has the mode as an option.
  - ask: {<<: &option {rest: POST /session/$s/config-option, acp: session/set_config_option, session: $s, headers: $me},
          body: {configId: mode, value: ""}, status: 400, rpcError: *invalid}
  - ask: {<<: *option, body: {configId: mode, value: odd}, status: 400, rpcError: *invalid}
  - ask: {<<: *option, body: {configId: reasoning_effort, value: high}, status: 500, rpcError: *invalid}
  - ask: {<<: *option, body: {configId: mode, value: default}, status: 400}
  - ask: *shell
  - hear: user_shell_result
  - {when: acp, ask: {acp: authenticate, session: $s, params: {methodId: any}}}
