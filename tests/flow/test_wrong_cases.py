"""The list of a job's wrong answers."""

from pkbench_core.records.failure import MAX_WRONG_CASES
from tests.support.instances import PROBE, run_job
from tests.support.vector_files import file_of


def test_each_wrong_case_counts_once_and_the_list_is_bounded(lasting_instance):
    wrong_when_even = [({"x": x}, {"y": x + 1 if x % 2 else 0}) for x in range(1, 2 * MAX_WRONG_CASES + 1)]
    groups = [({"addend": 1}, [({"x": 0}, {"y": 1})]), ({"addend": 2}, [({"x": 1}, {"y": 3})])]
    file = file_of(PROBE | {"set": "w32"}, [*groups, ({"addend": 1}, wrong_when_even)])
    job = run_job(lasting_instance, **PROBE, until="simulate", vectors=file)

    wrong = job.wrong_cases
    assert wrong.count == job.simulation.cases - job.simulation.passed == MAX_WRONG_CASES + 1
    assert [(case.group, case.index) for case in wrong.listed] == [
        (0, 0),
        *((2, index) for index in range(1, 2 * MAX_WRONG_CASES - 2, 2)),
    ]
    assert [(case.expected, case.actual) for case in wrong.listed[:2]] == [
        ("y = 00000001", "refused"),
        ("y = 00000000", "y = 00000003"),
    ]
