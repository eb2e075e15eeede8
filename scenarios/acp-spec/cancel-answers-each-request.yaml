name: A cancel answers each of the session's open permission requests
clause: acp-spec
rule: 5
edition: 3
typed: never
transports: acp
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - repeat:
      times: 2
      steps:
        - daemon.emit:
            session: $s
            type: permission_request
            data: {requestId: request-$i, sessionId: $s, toolCall: {toolCallId: call-$i}, options: [{optionId: allow, name: Allow, kind: allow_once}]}
        - next: {from: a, containing: call-$i}
  - call: POST /session/$s/cancel
steps:
  - daemon.saw: {op: vote, body: {outcome: {outcome: cancelled}}, times: 2}
