name: A tool call that the client refuses
clause: tour
each:
  vote:
    refusal:
      ask:
        rest: POST /session/$s/permission/$request
        acp: session/permission
        session: $s
        body: {outcome: {outcome: cancelled}}
        params: {requestId: $request, outcome: {outcome: cancelled}}
    news: permission_resolved
  cancel:
    refusal: {ask: {acp: session/cancel, session: $s}}
    news: prompt_cancelled
steps:
  - assume: {that: token, is: {$not: ""}, or: a daemon without a token changes no approval mode}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Use write_file to create $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      unless: {type: {$oneOf: [turn_complete, turn_error]}}
      or: the model asked for no permission
      bind: {request: requestId, asked: /message}
  - assume: {that: asked, is: {$contains: write_file}, or: the model chose another tool}
  - $refusal
  - hear: $news
  - hear: turn_complete
  - answer: {to: turn, status: any}
  # By the tool and not by the kind of update, so that a renamed kind shows under its new name.
  - heard:
      type: session_update
      update: {$not: available_commands_update}
      where: {data: {update: {_meta: {$contains: write_file}}}}
      count: {$atLeast: 0}
