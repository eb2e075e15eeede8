- rule: 1
  fault: A turn's text follows its answer
  kind: too-many
  late: '"sessionUpdate":"agent_message_chunk"'
  until: '"result":.*"stopReason"'
- rule: 1
  fault: A tool call's failure is reported after the answer
  kind: too-many
  late: '"sessionUpdate":"tool_call_update"'
  until: '"result":.*"stopReason"'
- rule: 2
  fault: A turn's text follows its end
  kind: too-many
  late: '"sessionUpdate":"agent_message_chunk"'
  until: '"type":"turn_complete"'
