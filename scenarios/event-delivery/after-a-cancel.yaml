name: The stream goes on after a turn has been cancelled
clause: event-delivery
rule: 1
edition: 3
each:
  by-itself: {cancel: {call: POST /session/$s/cancel}}
  by-another: {cancel: {bystander: POST /session/$s/cancel}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
  - $cancel
steps:
  - next: {from: a, containing: turn_complete}
  - bystander: {request: PATCH /session/$s/metadata, body: {displayName: afterwards}}
  - next: {from: a, containing: afterwards}
