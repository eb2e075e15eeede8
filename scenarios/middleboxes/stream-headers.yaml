name: A stream is read however a proxy words its headers
clause: middleboxes
rule: 11
typed: never
transports: sse
each:
  charset: {headers: {content-type: text/event-stream; charset=utf-8}}
  letter-case: {headers: {content-type: Text/Event-Stream;Charset=UTF-8}}
  identity: {headers: {content-type: text/event-stream, content-encoding: identity}}
  large: {headers: {content-type: text/event-stream, x-one: &long {$repeat: {text: a, times: 4000}}, x-two: *long, x-three: *long}, edition: 3}
setup:
  - bystander: {request: POST /session, body: {sessionScope: thread}, bind: {s: sessionId}}
  - call: POST /session/$s/resume
steps:
  - daemon.answer:
      op: events
      with: {http: {headers: $headers, endless: true, body: "data: {\"v\":1,\"type\":\"model_switched\",\"data\":{\"text\":\"[note first]\"}}\n\n"}}
    when: rest
  - daemon.answer:
      op: events
      with: {http: {headers: $headers, endless: true, body: "data: {\"jsonrpc\":\"2.0\",\"method\":\"_qwen/notify\",\"params\":{\"kind\":\"model_switched\",\"data\":{\"sessionId\":\"$s\",\"text\":\"[note first]\"}}}\n\n"}}
    when: acp-http
  - subscribe: {as: a, session: $s, live: false}
  - receive: {from: a, notes: first}
