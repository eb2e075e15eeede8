name: The daemon gets the operation meant, once, for the right session
clause: request-fidelity
rule: 1
each:
  prompt:
    request: POST /session/$s/prompt
    op: prompt
    body: &prompt {prompt: [{type: text, text: Describe it}, {type: image, mimeType: image/png, data: AAAA}]}
    params: *prompt
  cancel: {request: POST /session/$s/cancel, op: cancel, body: null, params: {}}
  close: {request: DELETE /session/$s, op: close-session, body: null, params: {}}
  load: {request: POST /session/$s/load, op: load-session, body: {}, params: {}}
  resume: {request: POST /session/$s/resume, op: resume-session, body: {}, params: {}}
  # ACP wants this body nested under `metadata`, and quietly ignores a flat one.
  rename: {request: PATCH /session/$s/metadata, op: update-metadata, body: {displayName: demo}, params: {displayName: demo}}
  model: {request: POST /session/$s/model, op: set-model, body: {modelId: other}, params: {modelId: other}}
  btw: {request: POST /session/$s/btw, op: btw, body: {question: "Why?"}, params: {question: "Why?"}}
  boolean-query: {request: GET /session/$s/context-usage?detail=true, op: context-usage, body: null, params: {detail: true}}
  path-outranks-body: {request: POST /session/$s/recap, op: recap, body: {sessionId: $other}, params: {}, rule: 6}
  shell: {request: POST /session/$s/shell, op: shell, body: {command: ls}, params: {command: ls}, edition: 3}
  branch: {request: POST /session/$s/branch, op: fork-session, body: {name: other}, params: {name: other}, edition: 3}
steps:
  - session: other
  - session: s
  - call: {request: $request, body: $body, status: any}
  - daemon.saw: {op: $op, wire: $transport, session: $s, params: $params}
  - daemon.saw: {op: $op, times: 1}
