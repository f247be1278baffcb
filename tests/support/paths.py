"""Where the tests keep their files."""

from pathlib import Path

TESTS = Path(__file__).parents[1]
DESIGNS = TESTS / "designs"
FROZEN_RESULTS = TESTS / "support/frozen_results.jsonl"
VECTORS = TESTS / "vectors"


SECRETIVE = TESTS / "secretive"
