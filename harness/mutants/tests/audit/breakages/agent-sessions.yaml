- rule: 1
  fault: Every session has the same id
  kind: value
  down: {'"sessionId":"[^"]+"': '"sessionId":"same"'}
- rule: 3
  fault: The user's messages aren't replayed
  kind: timeout
  down: {'(?s)^.*user_message_chunk.*$': ''}
- rule: 5
  fault: A session that was loaded refuses its prompt
  kind: value
  down: {'("id":"second"),"result":.*': '$1,"error":{"code":-32002,"message":"No such session"}}'}
- rule: 6
  fault: A message is replayed before the resume is answered
  after: agent-errors.3
  kind: too-many
  down:
    '^(.*"result":.*"availableModes".*)$': "{\"jsonrpc\":\"2.0\",\"method\":\"session/update\",\"params\":{\"update\":{\"sessionUpdate\":\"user_message_chunk\"}}}\n\n$1"
- rule: 7
  fault: The turn of a closed session fails
  after: agent-errors.3
  kind: value
  down: {'"result":.*"stopReason":"cancelled".*': '"error":{"code":-32603,"message":"Aborted"}}'}
- rule: 8
  fault: A close does nothing
  after: agent-errors.3
  kind: status
  up: {session/close: _qwen/session/heartbeat}
- rule: 9
  fault: A listed session has no id
  after: agent-errors.3
  kind: value
  down: {'("sessions":\[.*?)"sessionId"': '$1"id"'}
