- rule: 1
  fault: The connection's id is left out
  kind: value
  down: {'acp-connection-id:': 'x-connection:'}
- rule: 2
  fault: A POST is accepted with 200
  kind: status
  down: {'^202': '200'}
- rule: 3
  fault: A stream says that it is plain text
  kind: value
  down: {text/event-stream: text/plain}
- rule: 4
  fault: Every connection has the same id
  kind: value
  down: {'acp-connection-id: .*': 'acp-connection-id: same'}
- rule: 5
  fault: The type of a POST isn't checked
  kind: status
  up: {text/plain: application/json}
- rule: 6
  fault: What a GET accepts isn't checked
  kind: status
  up: {'accept: application/json': 'accept: text/event-stream'}
- rule: 7
  fault: A missing connection is taken for an unknown one
  kind: status
  down: {'^400': '404'}
- rule: 8
  fault: An unknown connection is taken for a missing one
  kind: status
  down: {'^404': '400'}
- rule: 9
  fault: A batch is a bad request
  kind: status
  down: {'^501': '400'}
- rule: 13
  fault: A load is answered on the session's stream
  kind: value
  up: {session/load: session/set_mode}
- rule: 14
  fault: An update also comes on the connection's stream
  kind: value
  down:
    '(?s)^(.*"result":.*"sessionId":("[^"]+").*)$': "$1\n\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"session/update\",\"params\":{\"sessionId\":$2}}"
- rule: 15
  fault: A change of mode is answered on the connection's stream
  kind: value
  up: {session/set_mode: _qwen/session/heartbeat}
- rule: 16
  fault: A DELETE is accepted, and does nothing
  kind: status
  only: ^DELETE /acp
  up: {'acp-connection-id: .*': 'acp-connection-id: another'}
