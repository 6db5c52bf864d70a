import json
from pathlib import Path

import pytest

from gm_assist.thread.reading import Option
from gm_assist.thread.replies import read_choice, read_number

HERE = Path(__file__).parent
TRAPS = json.loads((HERE / "traps.json").read_text(encoding="utf-8"))


def outcome(reading):
    return str(reading.value) if reading.kind == "value" else reading.kind


def allowed(value, unaided):
    return {str(value)} if unaided else {str(value), "ambiguous"}


def listed(path):
    """Each reply of a case list, with its options and the outcomes allowed."""
    options, wanted = None, set()
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            options = [Option(label) for label in line[2:].split(",")]
        elif line.startswith("["):
            wanted = allowed(line.strip("[?]").replace("ask", "ambiguous"), unaided="?" not in line)
        elif not line.startswith("# "):
            yield from ((body.replace("⏎", "\n"), options, wanted) for body in line.split(" ¦ "))


def read(body, options):
    return outcome(read_choice(body, options) if options else read_number(body, 1, 100))


@pytest.mark.parametrize("case", TRAPS["number"], ids=lambda case: case["id"])
def test_number_traps(case):
    assert read(case["body"], None) in allowed(case["value"], case["auto"])


@pytest.mark.parametrize("case", TRAPS["choice"], ids=lambda case: case["id"])
def test_choice_traps(case):
    labels = TRAPS["option_sets"][case["options"]]
    options = [Option(label, mark=mark if mark.isalpha() else "") for mark, label in labels.items()]
    assert read(case["body"], options) in allowed(labels.get(case["value"], case["value"]), case["auto"])


@pytest.mark.parametrize("name", ["numbers.txt", "choices.txt"])
def test_listed_replies(name):
    cases = list(listed(HERE / name))
    assert len(cases) > 200
    assert [
        (body, got) for body, options, wanted in cases if (got := read(body, options)) not in wanted
    ] == []
