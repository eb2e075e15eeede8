name: A proxy recycles every stream after so many events
clause: x-scripting
rule: 5
transports: rest
setup:
  - newSession: {as: s, listen: false}
steps:
  - daemon.framing: {recycle: 2}
  - repeat:
      times: 2
      steps:
        - connect: {as: main}
        - listen: {session: $s}
        - daemon.emit: {session: $s, notes: [first, second, third]}
        - hear: {type: end, is: {how: clean, midFrame: false}}
        - heard: {type: session_update, collect: {texts: /text}}
        - check: {that: texts, is: [$contains: first, $contains: second]}
        - daemon.open: {channel: session-stream, count: 0}
  - daemon.saw: {abandoned: true, times: 0}
