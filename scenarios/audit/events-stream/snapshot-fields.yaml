name: A snapshot has the session's current state
clause: events-stream
rule: 8
transports: rest
setup:
  - newSession: {as: s, listen: false}
  - http: {request: POST /session/$s/approval-mode, body: {mode: plan}}
  - listen: {session: $s, as: live, query: snapshot=1}
steps:
  - hear:
      stream: live
      type: session_snapshot
      is:
        data: {sessionId: $s, currentApprovalMode: plan, currentModelId: {$oneOf: [{$type: string}, {$absent: true}]}}
