# Two SHOULDs that this small transport leaves out, to show how a baseline is used.
version: 1
known:
  - reason: The socket closes only when the stream is dropped
    outcome: warn
    cases: abort-subscription/releases-the-socket.abort/rest
  - reason: A frame has no size limit
    outcome: warn
    cases: framing/endless-frame/rest
