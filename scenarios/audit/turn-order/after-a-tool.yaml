name: Nothing of a turn with a rejected tool call follows its answer
clause: turn-order
rule: 1
transports: acp
setup:
  - newSession: {as: s, asking: true}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Create the file $unique.txt. Give up if you may not. WRITE_FILE}]}}
  - hear:
      type: permission_request
      where: {data: {options: {$some: {kind: reject_once}}}}
      bind: {request: /message/id, reject: /data/options/kind=reject_once/optionId}
      unless: {$oneOf: [to: session/prompt, type: permission_request]}
      or: the model asked for nothing that can be rejected once
  - post: {session: $s, message: {jsonrpc: "2.0", id: $request, result: {outcome: {outcome: selected, optionId: $reject}}}}
  - hear: {to: session/prompt, unless: {type: permission_request}, or: the model tried again}
steps:
  - outlast: 100
  # Over HTTP, this reply has another stream than the updates, so only the wait lets a late one show.
  - ask: {acp: _audit/fence, rpcError: {}}
  - heard:
      where: {update: {$oneOf: [agent_message_chunk, agent_thought_chunk, tool_call, tool_call_update]}}
      after: {to: session/prompt}
      count: 0
