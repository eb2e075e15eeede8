name: Plan mode holds if it was set in a way that the wire reads
clause: x-scripting
rule: 1
transports: acp
daemon: {}
steps:
  - http: {request: POST /session, body: {approvalMode: plan}, bind: {overRest: /sessionId}}
  - http: {request: GET /session/$overRest/context, reply: {state: {modes: {currentModeId: plan}}}}
  - newSession: {as: s, body: {approvalMode: plan}}
  - http: {request: GET /session/$s/context, reply: {state: {modes: {currentModeId: default}}}}

  - ask: {acp: session/set_mode, session: $s, params: {modeId: plan}}
  - http: {request: GET /session/$s/context, reply: {state: {modes: {currentModeId: plan}}}}
  - ask: {acp: session/prompt, session: $s, body: &write {prompt: [{type: text, text: WRITE_FILE}]}}
  - http: {request: GET /glob?pattern=*, reply: {count: 1}}

  - ask: {acp: session/set_config_option, session: $s, params: {configId: mode, value: yolo}}
  - http: {request: GET /session/$s/context, reply: {state: {modes: {currentModeId: yolo}}}}
  - ask: {acp: session/prompt, session: $s, body: *write}
  - http: {request: GET /glob?pattern=*, reply: {count: 2}}
