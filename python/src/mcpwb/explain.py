"""Puts the failures of a JSON report into words."""

import json
import re
from textwrap import indent
from typing import Any

LONGEST_PART = 4000
# A terminal would obey these, or show the text in another order.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def explain_test(test: dict[str, Any]) -> str:
    """Why a test did not pass."""
    problem = test.get("problem") or ({"message": test["error"]} if "error" in test else None)
    causes = [*([problem] if problem else []), *(each for each in test["assertionResults"] if not each["passed"])]
    known = problem.get("evidence", []) if problem else []
    stderr = [_part(each["label"], each["text"]) for each in test.get("evidence", []) if each not in known]
    return "\n".join([*(explain({"location": test.get("location"), **cause}) for cause in causes), *stderr])


def explain(cause: dict[str, Any]) -> str:
    """A problem or a failed assertion, with its place, evidence and help."""
    lines = [_printable(cause.get("message", "An assertion did not hold."))]
    if place := cause.get("location"):
        lines.append(_part("at", f"{place['file']}:{place['line']}:{place['column']}"))
    lines += [_part(key, json.dumps(cause[key], ensure_ascii=False)) for key in ("expected", "actual") if key in cause]
    lines += [_part(key, cause[key]) for key in ("diff", "help") if cause.get(key)]
    lines += [_part(each["label"], each["text"]) for each in cause.get("evidence", [])]
    return "\n".join([*lines, *map(explain, cause.get("others", []))])


def _part(label: str, text: str) -> str:
    shown = _printable(text.rstrip())
    return f"  {_printable(label)}:" + (f"\n{indent(shown, '    ')}" if "\n" in shown else f" {shown}")


def _printable(text: str) -> str:
    cut = text if len(text) <= LONGEST_PART else f"{text[:LONGEST_PART]}…"
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", cut)
