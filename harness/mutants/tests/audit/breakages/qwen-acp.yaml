- rule: 1
  fault: The capabilities go by another name
  kind: value
  down: {agentCapabilities: capabilities}
- rule: 2
  fault: The model isn't an option
  kind: value
  down: {'"id":"model"': '"id":"engine"'}
- rule: 3
  fault: A stranger's call succeeds
  kind: status
  down: {'"error":\{.*not owned.*': '"result":{}}'}
- rule: 4
  fault: A session that is held can't be loaded
  kind: status
  up: {session/load: session/set_mode}
- rule: 5
  fault: The header isn't compared with the params
  kind: value
  only: ^POST
  up: {'acp-session-id:': 'x-session:'}
- rule: 6
  fault: Bad parameters are an internal error
  kind: value
  down: {'-32602': '-32603'}
- rule: 7
  fault: A cancel is never answered
  kind: timeout
  up: {'"id":"cancel",': ''}
- rule: 8
  fault: The first prompt ends for a reason that ACP doesn't have
  kind: value
  down: {'"stopReason":"cancelled"': '"stopReason":"stopped"'}
- rule: 9
  fault: A turn outlives its connection
  kind: timeout
  only: ^DELETE /acp
  up: {'acp-connection-id: .*': 'acp-connection-id: another'}
- rule: 10
  fault: A permission request has a negative number as its id
  kind: value
  down: {'"id":"_qwen_perm[^"]*"': '"id":-1'}
- rule: 11
  fault: A response without a stream is dropped
  kind: too-few
  down: {'(?s)^.*"id":"early".*$': ''}
- rule: 12
  fault: The first stream stays open
  kind: timeout
  down: {'<end>|<cut>': ''}
- rule: 13
  fault: A dropped stream cancels the turn
  kind: too-many
  down: {'(?s)^(.*"id":"fence".*)$': "$1\n\ndata: {\"jsonrpc\":\"2.0\",\"id\":\"turn\",\"result\":{\"stopReason\":\"cancelled\"}}"}
- rule: 14
  fault: The turn is not reported as cancelled
  kind: value
  down: {'"stopReason":"cancelled"': '"stopReason":"stopped"'}
- rule: 15
  fault: There is no heartbeat
  kind: timeout
  down: {'^:.*': ''}
- rule: 16
  fault: The token is chosen as the subprotocol
  kind: value
  down: {'sec-websocket-protocol: qwen-ws': 'sec-websocket-protocol: qwen-bearer.token'}
- rule: 17
  fault: A wrong token is accepted
  kind: status
  up: {'^GET /acp': "GET /acp\nauthorization: Bearer <token>"}
- rule: 18
  fault: There is no ping
  kind: ending
  down: {'<ping>.*': ''}
- rule: 19
  fault: The socket stays open
  kind: timeout
  down: {'<close>.*|<end>|<cut>': ''}
