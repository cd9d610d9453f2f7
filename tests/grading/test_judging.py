"""Scores, explanations and the rule that one bug costs once, through the real grading path."""

import pytest
from kit import HW1, ROOT, TEMPLATE, handout, lost, solved

from lingrade.suite.catalogue import load_catalogue

VARIANTS = {
    f"{v.exercise}-{f'edit_{n}' if v.edits else v.function.__name__}": v
    for n, v in enumerate(load_catalogue(ROOT, "hw1"))
}
MISTAKES = [name for name, variant in VARIANTS.items() if variant.explanation]
ALTERNATIVES = [name for name in VARIANTS if name not in MISTAKES]


def explained(exercise, words):
    (name,) = [each for each in MISTAKES if each.startswith(f"{exercise}-") and words in VARIANTS[each].explanation]
    return name


RECORDS_RSS = VARIANTS[explained("gradient_descent", "the sum of squared residuals")]
UPHILL = VARIANTS[explained("gradient_step", "The step goes uphill")]


def bad_predict():
    return solved().use(VARIANTS["predict_linear-no_intercept"])


def step_that_runs(code):
    return bad_predict().begin_with("gradient_step", code)


SEARCH_MEMORY = """
import gc, sys
assert not [name for name in sys.modules if name.startswith(("reference", "autograder", "pytest", "lingrade.suite"))]
assert not [f for f in gc.get_objects() if getattr(getattr(f, "__code__", 0), "co_name", 0) == "predict_linear"
            and type(f) is type(lambda: 0) and not f.__code__.co_filename.startswith("<cell")]
"""
OTHERS = {
    "solutions": TEMPLATE.assignment("hw1").notebook("solutions").read_bytes(),
    "list-for-dict": solved().answer("regression_errors", "def regression_errors(a, b):\n    return [1, 2, 3]"),
    "unknown-mistake": solved().answer("predict_linear", "def predict_linear(X, w, b):\n    return X @ w + b * b"),
    "mistake-on-some-inputs": solved().answer(
        "predict_linear", "def predict_linear(X, w, b):\n    return X @ w + (0 if len(w) > 1 else 7 * b)"
    ),
    "two-bugs": bad_predict().use(RECORDS_RSS),
    "own-bug-too": solved().use(UPHILL).use(RECORDS_RSS),
    "helper-blank": solved().answer("predict_linear", handout().code("predict_linear")),
    "helper-hangs": solved().begin_with("gradient_step", "while True: pass"),
    "helper-forbidden": solved().begin_with("predict_linear", "import scipy.linalg; scipy.linalg.norm(w)"),
    "helper-by-keyword": solved()
    .answer(
        "predict_linear", "def predict_linear(rows, weights, bias):\n    return rows @ weights\nguess = predict_linear"
    )
    .answer(
        "gradient_step",
        solved().code("gradient_step").replace("predict_linear(X, w, b)", "guess(X, bias=b, weights=w)"),
    ),
    "bugs-cancel": bad_predict().answer(
        "gradient_step",
        solved().code("gradient_step").replace("predict_linear(X, w, b)", "predict_linear(X, w, b) + b"),
    ),
    "helper-changes-arguments": solved().answer(
        "predict_linear", "def predict_linear(X, w, b):\n    X *= w\n    return X.sum(axis=1) + b"
    ),
    "relies-on-a-quirk": bad_predict()
    .answer("regression_errors", solved().code("regression_errors").replace('"mse":', '"MSE":'))
    .answer("gradient_descent", solved().code("gradient_descent").replace('"mse"', '"MSE"')),
    "looks-for-reference": step_that_runs("predict_linear(X, w, b)" + SEARCH_MEMORY),
    "calls-it-thousands-of-times": bad_predict().begin_with(
        "gradient_descent", "for _ in range(8000 * (n_steps == 1)): predict_linear(X, X[0], 0.0)"
    ),
    "asks-too-much": step_that_runs("predict_linear(np.ones((30000, 1)), np.ones((1, 30000)), b)"),
}


# `lingrade check` tries every known answer too, so the quick tests grade only those that they name.
NAMED = [
    *("predict_linear-no_intercept", "predict_linear-column_vector", "regression_errors-root_of_rss"),
    *("r_squared-clipped", "standardize-own_statistics", "gradient_step-one_after_the_other", ALTERNATIVES[0]),
]


def graded(course, variants, others):
    course.configure(course="credit=None").limit(call_seconds=1)
    for name in variants:
        course.submit(name, solved().use(VARIANTS[name]))
    for name, work in others.items():
        course.submit(name, work)
    return course.grade()


@pytest.fixture(scope="module")
def results(new_class):
    return graded(new_class(), NAMED, OTHERS)


@pytest.fixture(scope="module")
def remaining(new_class):
    return graded(new_class(), VARIANTS.keys() - NAMED, {})


@pytest.fixture
def result(name, request):
    return request.getfixturevalue("results" if name in NAMED else "remaining")[name]


def slow_unless_named(names):
    return [name if name in NAMED else pytest.param(name, marks=pytest.mark.slow) for name in names]


def test_the_solutions_score_full_marks(results):
    scores = {name: exercise["score"] for name, exercise in results["solutions"]["exercises"].items()}
    assert scores == {name: exercise.points for name, exercise in HW1.exercises.items()}
    assert results["solutions"]["notes"] == []


@pytest.mark.parametrize("name", slow_unless_named(ALTERNATIVES))
def test_another_right_answer_passes(result, name):
    assert lost(result) == {}


@pytest.mark.parametrize("name", slow_unless_named(MISTAKES))
def test_a_known_mistake_costs_only_its_exercise_and_is_explained(result, name):
    variant = VARIANTS[name]
    assert lost(result) in ({variant.exercise: "wrong"}, {variant.exercise: "error"})
    assert result["exercises"][variant.exercise]["diagnosis"] == variant.explanation


@pytest.mark.parametrize("name", ["unknown-mistake", "mistake-on-some-inputs"])
def test_no_mistake_is_named_unless_it_holds_on_every_input(results, name):
    assert lost(results[name]) == {"predict_linear": "wrong"}
    assert results[name]["exercises"]["predict_linear"]["known_mistakes"] == []


@pytest.mark.parametrize(
    ("name", "exercise", "score"),
    [
        ("regression_errors-root_of_rss", "regression_errors", 1.5),
        ("r_squared-clipped", "r_squared", 2),
        ("standardize-own_statistics", "standardize", 1),
        ("gradient_step-one_after_the_other", "gradient_step", 2.5),
    ],
)
def test_each_test_earns_its_share(results, name, exercise, score):
    assert results[name]["exercises"][exercise]["score"] == score


@pytest.mark.parametrize(
    ("name", "exercise", "phrases"),
    [
        ("list-for-dict", "regression_errors", ["`rss` is the sum", "should be a dict, but is a list of 3 items"]),
        ("predict_linear-column_vector", "predict_linear", ["Gives `Xw + b`", "should be an array of shape", ", 1)"]),
        ("unknown-mistake", "predict_linear", ["has the right shape", "Entry [", "should be"]),
    ],
)
def test_a_wrong_answer_is_told_what_was_checked_and_how_it_differs(results, name, exercise, phrases):
    for phrase in phrases:
        assert phrase in results[name]["exercises"][exercise]["message"]


@pytest.mark.parametrize(
    ("name", "helper", "status", "dependent"),
    [
        ("predict_linear-no_intercept", "predict_linear", "wrong", "gradient_descent"),
        ("helper-blank", "predict_linear", "not_attempted", "gradient_step"),
        ("helper-hangs", "gradient_step", "timeout", "gradient_descent"),
        ("helper-forbidden", "predict_linear", "forbidden", "gradient_step"),
        ("helper-by-keyword", "predict_linear", "wrong", "gradient_step"),
        ("calls-it-thousands-of-times", "predict_linear", "wrong", "gradient_descent"),
        ("looks-for-reference", "predict_linear", "wrong", "gradient_step"),
    ],
)
def test_one_bug_costs_once(results, name, helper, status, dependent):
    assert lost(results[name]) == {helper: status}
    assert f"right version of `{helper}`" in results[name]["exercises"][dependent]["message"]


def test_a_second_bug_still_costs_and_gets_its_own_explanation(results):
    assert lost(results["own-bug-too"]) == {"gradient_step": "wrong", "gradient_descent": "wrong"}
    for name in ("own-bug-too", "two-bugs"):
        descent = results[name]["exercises"]["gradient_descent"]
        assert (descent["score"], descent["diagnosis"]) == (1.5, RECORDS_RSS.explanation)


def test_a_helper_that_changes_its_arguments_costs_its_callers_nothing(results):
    assert lost(results["helper-changes-arguments"]) == {}


def test_a_caller_may_rely_on_one_wrong_helper_while_another_is_replaced(results):
    assert lost(results["relies-on-a-quirk"]) == {"predict_linear": "wrong", "regression_errors": "wrong"}


def test_an_answer_that_works_as_written_is_not_judged_again(results):
    step = results["bugs-cancel"]["exercises"]["gradient_step"]
    assert (step["status"], step["judged_with"]) == ("passed", [])


def test_the_lent_reference_runs_under_the_students_limits(results):
    assert lost(results["asks-too-much"])["gradient_step"] == "error"


def test_a_list_that_passes_for_an_array_costs_nothing_in_the_answers_that_compute_with_it(course):
    draft = solved().answer("predict_linear", "def predict_linear(X, w, b):\n    return (X @ w + b).tolist()")
    step = """
    def gradient_step(X, y, w, b, lr):
        errors = predict_linear(X, w, b) / len(y) - y / len(y)
        return w - 2 * lr * X.T @ errors, b - 2 * lr * errors.sum()
    """
    course.submit("a", draft.answer("gradient_step", step))
    result = course.grade()["a"]
    assert lost(result) == {}
    assert result["exercises"]["gradient_step"]["judged_with"] == ["predict_linear"]


def test_threads_that_call_a_right_version_at_once_each_get_their_own_value(course):
    draft = solved().answer("predict_linear", "def predict_linear(X, w, b):\n    return X @ w")
    step = """
    def gradient_step(X, y, w, b, lr):
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(8) as pool:
            rows = pool.map(lambda row: predict_linear(row[None], w, b)[0], np.tile(X, (5, 1)))
            errors = (np.reshape(list(rows), (5, -1)).mean(axis=0) - y) / len(y)
        return w - 2 * lr * X.T @ errors, b - 2 * lr * errors.sum()
    """
    course.submit("a", draft.answer("gradient_step", step))
    assert lost(course.grade()["a"]) == {"predict_linear": "wrong"}
