- rule: 1
  fault: A connection also gets the response to another's request
  kind: too-many
  down: {'^((?:data: )?)(.*"id":70,"error".*)$': "$1$2\n\n$1{\"jsonrpc\":\"2.0\",\"id\":70,\"result\":{\"stopReason\":\"cancelled\"}}"}
- rule: 1
  fault: The later request takes the id, so the running prompt is never answered
  kind: timeout
  down: {'.*"id":70,"result":.*"stopReason":"cancelled".*': ''}
- rule: 2
  fault: Equal requests share a session
  kind: value
  down: {'("id":70,"result":.*"sessionId":")[^"]*': '${1}shared'}
- rule: 3
  fault: A session loses its name
  kind: value
  only: GET /session/.*/status
  down: {displayName: formerName}
- rule: 4
  fault: The first client's session is gone
  kind: status
  only: /heartbeat
  down: {'^200': '404'}
