- rule: 1
  fault: A turn ends for a reason that ACP doesn't have
  kind: value
  down: {end_turn: stop}
- rule: 2
  fault: A chunk's content goes by another name
  kind: value
  down: {'"content":': '"chunk":'}
- rule: 3
  fault: A resource link is refused
  kind: value
  up: {resource_link: link}
- rule: 4
  fault: A cancelled turn is an error
  kind: value
  down: {'"result":.*"stopReason":"cancelled".*': '"error":{"code":-32603,"message":"Aborted"}}'}
- rule: 4
  fault: A cancelled turn seems to have finished
  kind: value
  down: {'"stopReason":"cancelled"': '"stopReason":"end_turn"'}
- rule: 5
  fault: A tool call is reported after the answer
  kind: too-many
  late: '"sessionUpdate":"tool_call"'
  until: '"result":.*"stopReason"'
- rule: 5
  fault: The model speaks on after the answer
  scenario: nothing-after-cancel
  kind: too-many
  down:
    '\{.*"kind":"turn_complete".*"sessionId":("[^"]*").*|\{.*"sessionId":("[^"]*").*"kind":"turn_complete".*': '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":$1$2,"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"more"}}}}'
- rule: 6
  fault: The next turn is cancelled too
  kind: value
  down: {end_turn: cancelled}
