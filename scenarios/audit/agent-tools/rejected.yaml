name: A tool call is rejected
clause: agent-tools
each:
  reported: {rule: 2, transports: acp-ws, judge: {heard: {update: tool_call, where: {data: {update: {toolCallId: $call}}}}}}
  updates: {rule: 4, transports: acp, judge: {heard: {type: session_update, acpSchema: true}}}
  stop-reason: {rule: 5, transports: acp, judge: {heard: {to: session/prompt, each: {data: {stopReason: {$type: string}}}}}}
  not-completed:
    rule: 6
    transports: acp-ws
    judge: {heard: {where: {data: {update: {toolCallId: $call, status: completed}}}, count: 0}}
  baseline-only:
    rule: 7
    transports: acp-ws
    judge:
      heard:
        where: {message: {method: {$type: string}}}
        each:
          message: {method: {$matches: '^(session/update|session/request_permission|[$$]/cancel_request|_.*)$$'}}
          update: {$not: {$oneOf: [plan_update, plan_removed, notice, compaction_update, compaction_summary_chunk]}}
setup:
  - newSession: {as: s, asking: true}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Create the file $unique.txt. Give up if you may not. WRITE_FILE}]}}
  - hear:
      type: permission_request
      where: {data: {options: {$some: {kind: reject_once}}}}
      bind: {request: /message/id, call: /data/toolCall/toolCallId, reject: /data/options/kind=reject_once/optionId}
      unless: {$oneOf: [to: session/prompt, type: permission_request]}
      or: the model asked for nothing that can be rejected once
steps:
  - post: {session: $s, message: {jsonrpc: "2.0", id: $request, result: {outcome: {outcome: selected, optionId: $reject}}}}
  - hear: {to: session/prompt, unless: {type: permission_request}, or: the model tried again}
  - $judge
