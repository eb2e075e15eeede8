name: A restart forgets connections, and keeps the sessions that were prompted
clause: x-scripting
rule: 5
transports: acp-http
setup:
  - newSession: {as: s, listen: false}
  - listen: {session: $s, bindHeaders: {epoch: X-Qwen-Event-Epoch}}
  - http: {request: POST /session, body: {sessionScope: thread}, bind: {unprompted: /sessionId}}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: hi}]}}
  - hear: turn_complete
steps:
  - daemon.restart
  - hear: {stream: connection, type: end, is: {how: cut, midFrame: false}}
  - post: {message: {jsonrpc: '2.0', id: later, method: session/list, params: {}}, status: 404}
  - http: {request: POST /session/$unprompted/load, body: {}, status: 404}
  - http: {request: POST /session/$s/load, body: {}, reply: {eventEpoch: {$not: $epoch}}, bind: {answer: /compactedReplay/1}}
  - check: {that: answer, is: {id: 2, data: {update: {content: {text: 'Hello, world.'}}}}}
