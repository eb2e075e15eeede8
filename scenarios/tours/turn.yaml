name: A turn of words
clause: tour
steps:
  - newSession: s
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: Say hello. Use no tool. SAY_HELLO}]}}
  - hear:
      type: turn_complete
      unless: {type: {$oneOf: [permission_request, turn_error]}}
      or: the model did not just answer
  - answer: {to: turn, status: any}
  # Any other update counts, so that a new kind shows. These come by chance, or as the model pleases.
  - heard:
      type: session_update
      before: {type: turn_complete}
      count: {$atLeast: 0}
      update:
        $not:
          $oneOf:
            - available_commands_update
            - session_info_update
            - usage_update
            - agent_thought_chunk
            - plan
            - tool_call
            - tool_call_update
