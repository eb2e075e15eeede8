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
