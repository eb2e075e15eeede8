name: Text of another kind stays out of the answer
clause: program-answer
rule: 7
each:
  thought: {update: {sessionUpdate: agent_thought_chunk, content: {type: text, text: aside}}}
  user: {update: {sessionUpdate: user_message_chunk, content: {type: text, text: aside}}}
  tool:
    update:
      sessionUpdate: tool_call
      toolCallId: call-1
      title: Read a file
      status: completed
      content: [{type: content, content: {type: text, text: aside}}]
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, chunks: first-part}
  - daemon.emit: {session: $s, type: session_update, data: {sessionId: $s, update: $update}}
  - daemon.emit: {session: $s, chunks: second-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: first-part, stdout: {$not: {$contains: aside}}}
