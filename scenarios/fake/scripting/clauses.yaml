# The fake's own tests, which `cargo test` plays. Each rule stands for one way to script the fake.
# `daemon: {}` marks a scenario that scripts nothing as one for the fake, and not for `audit`.
clauses:
  - id: x-scripting
    rules:
      1: {text: "Unscripted, the fake keeps sessions, turns, agents and files as the real daemon does."}
      2: {text: "A setting takes effect, and a limit is enforced."}
      3: {text: "A hold, an answer or a reroute applies to the requests that it names, and to no others."}
      4: {text: "What a script sends arrives whole, in each wire's form."}
      5: {text: "A fault has its stated effect on sockets, connections and sessions."}
      6: {text: "The journal holds each request as the real daemon would read it."}
