"""Makes the docs' tables of results from the reports that `.ci/all` leaves in target/verdicts.

Fails if the docs differ from them, and shows how. With UPDATE_DOCS=1, rewrites the docs.
"""

import difflib
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

VERDICTS = Path("target/verdicts")
TABLE = re.compile(r"(<!-- results: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
OUTCOMES = ["pass", "fail", "warn", "blocked", "skip"]
BASES = {"spec": "Specification", "draft": "Draft", "advice": "Our advice"}
CLIENTS = {
    "reference": "[The reference client](../guide/rust-client.md)",
    "typed-reference": "Its typed client",
    "python-example": "[The Python example](../guide/drivers.md)",
    "qwen-sdk": "[`@qwen-code/sdk`](#qwen-codes-sdk) in Node",
    "browser": "[`@qwen-code/sdk`](#in-a-browser) in Chromium",
    "acp-typescript": "[ACP's TypeScript SDK](#typescript)",
    "acp-python": "[ACP's Python SDK](#python)",
    "acp-rust": "[ACP's Rust SDK](#rust)",
    "python-program": "[The example program](../guide/programs.md)",
    "session-program": "[A program](#programs) on the reference client's `Session`",
    "qwen-sdk-program": "[A program](#programs) on `@qwen-code/sdk`",
    "acp-go-program": "[A program](#programs) on Coder's Go SDK for ACP",
}


def line(cells: list[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |\n"


def row(name: str) -> str:
    report = json.loads((VERDICTS / f"{name}.json").read_text())
    outcomes = Counter(case["observed"] for case in report["cases"])
    broken = (case for case in report["cases"] if case["observed"] in ("fail", "warn"))
    broken_rules = {(case["basis"], case["rule"]) for case in broken}
    bases = Counter(basis for basis, _ in broken_rules)
    return line(
        [
            CLIENTS[name],
            ", ".join(f"`{wire}`" for wire in report["transports"]),
            "yes" if report["long"] else "no",
            *(f"{outcomes[outcome]:,}" for outcome in OUTCOMES),
            *(bases[basis] for basis in BASES),
        ]
    )


def side_by_side() -> str:
    counts = map(str.capitalize, OUTCOMES)
    head: list[object] = ["Client", "Wires", "`--long`", *counts]
    head += BASES.values()
    return line(head) + "|" + "---|" * len(head) + "\n" + "".join(map(row, CLIENTS))


def known_faults(name: str) -> str:
    return (VERDICTS / f"{name}.md").read_text().split("## Known faults\n\n")[1]


def filled(table: re.Match[str]) -> str:
    start, name, end = table.groups()
    return start + (side_by_side() if name == "all" else known_faults(name)) + end


def main() -> None:
    outdated = []
    for page in sorted(Path("docs").rglob("*.md")):
        old = page.read_text()
        new = TABLE.sub(filled, old)
        if os.environ.get("UPDATE_DOCS"):
            page.write_text(new)
        elif new != old:
            outdated.append(str(page))
            before, after = (text.splitlines(keepends=True) for text in (old, new))
            changes = difflib.unified_diff(before, after, str(page), "this run", n=0)
            sys.stdout.writelines(changes)
    if outdated:
        sys.exit(
            f"error: a table is out of date in {', '.join(outdated)}; "
            "run `UPDATE_DOCS=1 python3 .ci/results.py`"
        )


if __name__ == "__main__":
    main()
