name: Two turns don't both happen to end just as they are cancelled
clause: agent-turn
rule: 4
transports: acp
# An agent that stops at once, but gives another reason, looks in one turn like a model that finished first.
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: long, params: &count {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: &other {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
  - outlast: 1400
  - heard: {to: session/prompt, count: {$atLeast: 0}, collect: {ends: /type}}
  - assume: {that: ends, is: [], or: the turn ended first}
  - ask: {acp: session/cancel, session: $s, notify: true}
  - hear: {to: session/prompt, bind: {first: /data/stopReason}}
  - connect: second
  - newSession: {by: second, as: t}
  - ask: {by: second, acp: session/prompt, session: $t, as: short, params: *count}
  - hear: {by: second, update: agent_message_chunk, unless: *other, or: the model didn't start to count}
steps:
  - ask: {by: second, acp: session/cancel, session: $t, notify: true}
  # The first turn went on for over 2 s, so it was the cancel that ended this one sooner.
  - hear:
      by: second
      to: session/prompt
      where: {$oneOf: [data: {stopReason: cancelled}, afterMs: {$atMost: 2000}]}
      is: {data: {stopReason: {$oneOf: [cancelled, $not: $first]}}}
      unless: {to: session/prompt}
      or: the turn ended first
