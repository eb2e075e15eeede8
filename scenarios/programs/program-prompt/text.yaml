name: The prompt arrives as it was given
clause: program-prompt
rule: 2
each:
  quotes: {text: "say \"it's\" twice"}
  backslashes: {text: 'open C:\new\table'}
  lines: {text: "one\n\n\ttwo"}
  spaces: {text: "two  spaces *"}
  shell-words: {text: "say $$HOME; `true` & (more)"}
  formats: {text: "100%s of {0} + a=b"}
  like-json: {text: '{"prompt": [null]}'}
  wide-characters: {text: say é中🦀}
  long: {text: {$repeat: {text: "so long.", times: 8000}}}
steps:
  - program.start: {prompt: $text}
  - program.ends: any
  - daemon.saw: {op: prompt, params: {prompt: {$contains: $text}}}
