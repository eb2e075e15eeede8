name: A program with the wrong token gives up
clause: program-retry
rule: 3
steps:
  - program.start: {prompt: SAY_HELLO, token: wrong-$token}
  - program.ends: any
  # It may try each wire, and ask for the daemon's capabilities.
  - daemon.saw: {authorized: false, atMost: 5}
