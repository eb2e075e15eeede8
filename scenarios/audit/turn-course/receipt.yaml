name: A prompt is admitted while its turn still waits
clause: turn-course
rule: 1
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: non_blocking_prompt}}, or: the daemon's prompts block}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  # The case may end before the turn has saved the session, and only a saved one is deleted with all its files.
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Ada}}
steps:
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
      status: 202
      reply:
        promptId: {$type: string}
        lastEventId: {$type: integer}
        eventEpoch: {$oneOf: [{$type: string}, {$absent: true}]}
