name: A reply is read behind 12 KB of a proxy's headers
clause: middleboxes
rule: 11
transports: rest
steps:
  - daemon.answer:
      op: list-agents
      with:
        http:
          headers: {x-one: &long {$repeat: {text: a, times: 4000}}, x-two: *long, x-three: *long}
          body: '{"a":1}'
  - call: {request: GET /workspace/agents, status: 200, reply: {a: 1}}
