name: Aborting a queued prompt leaves the running turn alone, even if the daemon's answers are slow
clause: client-prompt
rule: 4
edition: 3
transports: rest
each:
  late-202: {before: {pending: turn}}
  late-stream: {before: {daemon.release: prompt}}
setup:
  - session: s
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.hold: prompt
  - prompt: {as: turn, session: $s, text: SAY_HELLO}
  - daemon.saw: prompt
  # Not sooner, since a client may open its stream before it prompts.
  - daemon.hold: {op: events, optional: true}
  - $before
  - outlast: 50
steps:
  - abort: turn
  - outlast: 1000
  - daemon.release: prompt
  - daemon.release: events
  - await: {call: turn, error: aborted}
  - daemon.saw: {op: {$oneOf: [remove-pending-prompt, cancel]}, session: $s}
  - daemon.saw: {op: cancel, times: 0}
