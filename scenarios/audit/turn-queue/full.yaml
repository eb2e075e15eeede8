name: A session takes no more prompts than it says
clause: turn-queue
rule: 5
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: non_blocking_prompt}}, or: the daemon's prompts block}
  - assume: {that: capabilities, is: {limits: {maxPendingPromptsPerSession: 5}}, or: the limit isn't the usual 5}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      unless: {type: {$oneOf: [turn_complete, turn_error]}}
      or: the model asked for no permission
steps:
  - repeat:
      times: 4
      steps:
        - http: {request: POST /session/$s/prompt, body: &hello {prompt: [{type: text, text: Say hello. SAY_HELLO}]}}
  - http: {request: POST /session/$s/prompt, body: *hello, status: 503, reply: {code: prompt_queue_full}}
