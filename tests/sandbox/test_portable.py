"""The portable sandbox, which confines nothing."""

import pytest
from kit import lost, solved

from lingrade.sandbox.settings import FILES, SYSCALLS

ACCIDENTS = {
    "right": ("pass", {}),
    "library": ("from sklearn.metrics import r2_score; r2_score(y_true, y_pred)", {"r_squared": "forbidden"}),
    "loop": ("while True: pass", {"r_squared": "timeout"}),
    "sleep": ("import time; time.sleep(1e6)", {"r_squared": "timeout"}),
    "crash": ("import os; os.abort()", {"r_squared": "error"}),
    "memory": ("a = []\nwhile True: a.append(bytes(10**7))", {"r_squared": "error"}),
    "prints": ("import os; os.write(1, b'{}\\n')", {}),
    "imports-reference": ("import reference", {"r_squared": "error"}),
}


@pytest.mark.slow
def test_portable_mode_grades_the_same_and_says_what_it_cannot_enforce(course):
    course.limit(call_seconds=1)
    for name, (code, _) in ACCIDENTS.items():
        course.submit(name, solved().begin_with("r_squared", code))
    course.submit("one-bug", solved().begin_with("predict_linear", "b = 0"))
    confined = course.grade()
    course.edit("grading_config.py", 'sandbox="auto"', 'sandbox="portable"')
    portable = course.grade()

    assert "NOT prevented" in course.last.stderr
    assert {name: lost(portable[name]) for name in ACCIDENTS} == {name: lose for name, (_, lose) in ACCIDENTS.items()}
    assert lost(portable["one-bug"]) == {"predict_linear": "wrong"}
    for name, result in portable.items():
        assert result["not_enforced"] == [FILES, SYSCALLS]
        assert lost(result) == lost(confined[name])
