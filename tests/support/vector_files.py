"""Vector files: the known answers, and ones that a test makes."""

import json

from tests.support.instances import PROBE
from tests.support.paths import VECTORS


def vector_file(name):
    return json.loads((VECTORS / f"{name}.json").read_text())


def file_of(core, groups, **parameters):
    """A vector file from (key, cases), where a case is its input and its output or None, as numbers."""

    def text(value):
        if isinstance(value, dict):
            return {name: text(item) for name, item in value.items()}
        if isinstance(value, list):
            return [text(item) for item in value]
        return "refused" if value is None else value.hex() if isinstance(value, bytes) else f"{value:x}"

    names = {name: core[name] for name in ("scheme", "operation", "set")}
    groups = [
        {"key": text(key), "cases": [{"input": text(inputs), "expect": text(output)} for inputs, output in cases]}
        for key, cases in groups
    ]
    return {"format": 1, **names, "parameters": parameters, "groups": groups}


def known_answers(core):
    """The file for a core, if there is one: the arithmetic units have only their models."""
    path = VECTORS / f"{core['scheme']}.{core['operation']}.{core['set']}.json"
    return json.loads(path.read_text()) if path.exists() else None


HUGE = "0x" + "f" * 5000


RSP = "addend = 1\nx = 2\ny = 3\n"


def probe_file(groups=1, cases=1):
    return file_of(PROBE | {"set": "w32"}, [({"addend": 1}, [({"x": 2}, {"y": 3})] * cases)] * groups)
