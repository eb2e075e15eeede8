name: REST takes options for sessions, files and agents that ACP ignores
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  # A session's id and mode.
  - ask: {<<: &new {rest: POST /session, acp: session/new, headers: $me, exactly: true},
          body: {approvalMode: plan, sessionId: odd, _meta: {qwen-code/sessionId: odd}},
          status: 400, rpcError: {data: {errorKind: invalid_session_id}}}
  - ask: {<<: *new, body: {approvalMode: odd, sessionId: $unique, _meta: &id {qwen-code/sessionId: $unique}}, status: 400}
  - ask: {<<: &plan {<<: *new, body: {approvalMode: plan, sessionId: $unique, _meta: *id}},
          status: 200, rpcError: &conflict {data: {errorKind: session_id_conflict}}}
  - ask: {<<: *plan, status: 409, rpcError: *conflict}
  - {when: rest, http: {request: GET /session/$unique/context, reply: {state: {modes: {currentModeId: plan}}}}}
  - {when: acp, http: {request: GET /session/$unique/context, reply: {state: {modes: {currentModeId: default}}}}}

  # A file's format, and edits that match no place or two.
  - ask: {rest: POST /file/write, acp: _qwen/file/write, headers: $me, status: 201,
          body: {path: notes.txt, content: "a\nbb\n", mode: create, bom: true, lineEnding: crlf}}
  - http: &read {request: GET /file?path=notes.txt, bind: {hash: hash}}
  - ask: {<<: &edit {rest: POST /file/edit, acp: _qwen/file/edit, headers: $me},
          body: {oldText: "", <<: &change {path: notes.txt, newText: "c\n", expectedHash: $hash}},
          status: 400, rpcError: {data: {errorKind: parse_error}}}
  - http: *read
  - ask: {<<: *edit, body: {<<: *change, oldText: missing}, status: 422, rpcError: {data: {errorKind: parse_error}}}
  - http: *read
  - ask: {<<: *edit, body: {<<: *change, oldText: b}, status: 422}
  - http: *read
  - ask: {<<: *edit, body: {<<: *change, oldText: a}, status: 200}
  - {when: rest, http: {request: GET /file/bytes?path=notes.txt, reply: {contentBase64: 77u/Yw0KDQpiYg0K}}}
  - {when: acp, http: {request: GET /file/bytes?path=notes.txt, reply: {contentBase64: YwoKYwpiCg==}}}

  # An agent's limits. On ACP the odd mode goes unnoticed, so the next agent exists already.
  - ask: {<<: &create {rest: POST /workspace/agents, acp: _qwen/workspace/agents/create, headers: $me},
          body: {systemPrompt: Short., <<: &agent {
                   name: helper, description: Helps, systemPrompt: Help with anything., scope: workspace,
                   disallowedTools: [write_file], approvalMode: plan, maxTurns: 3, color: red, background: true}},
          status: 422, rpcError: {code: -32602}}
  - ask: {<<: *create, body: {<<: *agent, approvalMode: odd}, status: 422}
  - ask: {<<: *create, body: *agent, status: 201, rpcError: {message: {$contains: already exists}}}
  - ask: {rest: GET /workspace/agents/helper?scope=global, acp: _qwen/workspace/agents/get, headers: $me,
          params: {agentType: helper, scope: global}, status: 404}
  - {when: rest, http: {request: GET /workspace/agents/helper, reply: {disallowedTools: [write_file], approvalMode: plan}}}
  - {when: acp, http: {request: GET /workspace/agents/helper, reply: {disallowedTools: {$absent: true}}}}
