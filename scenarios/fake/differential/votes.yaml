name: Bad votes, good ones and late ones
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  - ask: &write {as: turn, acp: session/prompt, session: $s, headers: $me, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: &request {type: permission_request, bind: {id: requestId}}
  - ask: {<<: &vote {rest: POST /session/$s/permission/$id, acp: session/permission, session: $s, headers: $me},
          rest: POST /session/$s/permission/unknown,
          body: {requestId: unknown, outcome: &proceed {outcome: selected, optionId: proceed_once}},
          status: 404, rpcError: {data: {httpStatus: 404}}}
  - ask: {<<: *vote, body: {requestId: $id, outcome: {outcome: maybe}}, status: 400, rpcError: {data: {httpStatus: 400}}}
  - ask: {<<: *vote, body: {requestId: $id, outcome: {outcome: selected, optionId: not_offered}},
          status: 400, rpcError: {data: {code: invalid_option_id}}}
  - ask: &approve {<<: *vote, body: {requestId: $id, outcome: *proceed}}
  - hear: {type: permission_resolved, is: {data: {outcome: *proceed}}}
  - hear: turn_complete
  - ask: {<<: *approve, status: 404, rpcError: {data: {httpStatus: 404}}}

  # A rejection, in the wire's other form.
  - ask: *write
  - {when: rest, hear: *request}
  - {when: rest, http: {request: POST /permission/$id, body: {outcome: &reject {outcome: selected, optionId: cancel}}}}
  - {when: acp, hear: {type: permission_request, bind: {rpcId: /message/id}}}
  - {when: acp, post: {message: {jsonrpc: "2.0", id: $rpcId, result: {outcome: *reject}}}}
  - hear: {type: permission_resolved, is: {data: {outcome: *reject}}}
  - hear: turn_complete

  # A vote after another voter's.
  - ask: *write
  - hear: *request
  - http: {request: POST /permission/$id, body: {outcome: {outcome: cancelled}}}
  - hear: turn_complete
  - ask: &late {<<: *approve, status: 404, rpcError: {data: {httpStatus: 409}}}

  # A vote after a cancel. The shell's events show that no other came before them.
  - ask: *write
  - hear: *request
  - ask: {acp: session/cancel, session: $s, headers: $me}
  - hear: {type: turn_complete, is: {data: {stopReason: cancelled}}}
  - ask: *late
  - ask: {rest: POST /session/$s/shell, acp: _qwen/session/shell, session: $s, headers: $me, body: {command: "true"}}
  - hear: user_shell_result
  - heard: {type: permission_already_resolved, where: {data: {requestId: $id}}, count: 1}
