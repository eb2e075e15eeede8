# `cargo test` plays these scenarios on the fake. The differential test (docs/contributing/fake.md) also plays them on the real daemon,
# and compares all that the clients got, so a step need not spell out its whole answer.
clauses:
  - id: x-differential
    rules:
      1: {text: "The fake gives the real daemon's answers and events, in the real daemon's order."}
