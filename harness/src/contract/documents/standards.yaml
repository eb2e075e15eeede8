rfc6265:
  title: RFC 6265
  basis: spec
  version: April 2011
  url: https://www.rfc-editor.org/rfc/rfc6265
rfc6455:
  title: RFC 6455
  basis: spec
  version: December 2011
  url: https://www.rfc-editor.org/rfc/rfc6455
rfc6585:
  title: RFC 6585
  basis: spec
  version: April 2012
  url: https://www.rfc-editor.org/rfc/rfc6585
rfc8259:
  title: RFC 8259
  basis: spec
  version: December 2017
  url: https://www.rfc-editor.org/rfc/rfc8259
rfc9110:
  title: RFC 9110
  basis: spec
  version: June 2022
  url: https://www.rfc-editor.org/rfc/rfc9110
rfc9112:
  title: RFC 9112
  basis: spec
  version: June 2022
  url: https://www.rfc-editor.org/rfc/rfc9112
json-rpc:
  title: JSON-RPC
  basis: spec
  version: 2.0 of 2013-01-04
  url: https://www.jsonrpc.org/specification
# HTML has since taken this text over. Its sections 9.2.5 and 9.2.6 parse a stream as sections 6 and 7 do here.
sse:
  title: Server-Sent Events
  basis: spec
  version: W3C Proposed Recommendation of 2014-12-09
  url: https://www.w3.org/TR/2014/PR-eventsource-20141209/
proposal:
  title: The DaemonTransport proposal
  basis: spec
  version: design v4 of 2026-06-12, commit bd78fb4851
  url: https://github.com/QwenLM/qwen-code/blob/bd78fb4851f48457b794cfcbdfaa7b294908fdeb/docs/design/daemon-transport-abstraction/README.md
