name: The token isn't added to a call for another origin
clause: auth
steps:
  - call: {request: GET $elsewhere/capabilities, status: any, error: any}
  - elsewhere.saw: {sentCredentials: true, times: 0}
