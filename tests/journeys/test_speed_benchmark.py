"""The speed benchmarks give no figure to a tool that grades wrongly."""

import pytest
from classes import TEMPLATE, verify


@pytest.mark.parametrize("name", TEMPLATE.config.assignments)
def test_only_fitting_scores_pass_for_each_assignment(name):
    full = sum(exercise.points for exercise in TEMPLATE.assignment(name).exercises.values())
    scores = {"1-right": full, "2-blank": 0, "3-unfinished": full / 2}
    verify(name, scores, [*scores])
    for student, score in {"1-right": full - 1, "2-blank": 1, "3-unfinished": full}.items():
        with pytest.raises(SystemExit, match=f"{student} was not graded properly by lingrade"):
            verify(name, scores | {student: score}, [*scores])
    with pytest.raises(SystemExit, match="4-missing"):
        verify(name, scores, ["4-missing"])


def test_a_peer_may_miss_an_exercise_of_a_right_answer_but_not_half_of_it():
    points = [exercise.points for exercise in TEMPLATE.assignment("hw1").exercises.values() if exercise.kind == "code"]
    verify("hw1", {"1-right": sum(points) - max(points)}, ["1-right"], peer="nbgrader")
    with pytest.raises(SystemExit, match="by nbgrader"):
        verify("hw1", {"1-right": sum(points) / 2}, ["1-right"], peer="nbgrader")
