"""Exams, from dealing the papers to releasing the feedback."""

import json
import os
import shutil
from datetime import datetime

import nbformat
import pytest
from kit import Class
from quiz import FUNCTIONS, paper_of, settings, sit, write_quiz

from lingrade.errors import UserError
from lingrade.lms.export.feedback_zip import feedback_zip
from lingrade.notebooks.exam.bank import read_bank
from lingrade.records.course import open_course
from lingrade.records.decisions import Void
from lingrade.records.papers import Proceedings
from lingrade.records.roster import Student, save_roster
from lingrade.reports.feedback.write import write_feedback
from lingrade.reports.grades import decide

STUDENTS = ["key", "blank", "slips", "casual", "computes", "vague", "swapped", "above", "stripped", "absent"]
SLOTS = ["q1", "q2", "q3", "q4", "q5"]


def enrol(course, students):
    save_roster(open_course(course.root), [Student(id=each, first_name="<b>*Zoë", last_name=each) for each in students])


def files(course, *folders):
    paths = [path for folder in folders for path in (course.root / folder).rglob("*") if path.is_file()]
    return {path.relative_to(course.root): path.read_bytes() for path in paths}


def letters(question, right):
    return [letter for letter, option in zip("abcd", question.options, strict=True) if option.right == right]


def grade(course, *options, code=0):
    course.last = course.run("grade", "quiz", "--json", *options, code=code)
    return {result["student"]: result for result in json.loads(course.last.stdout)}


def scores(result):
    return [result["exercises"][slot]["score"] for slot in SLOTS]


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("quiz"))
    write_quiz(course.root)
    enrol(course, STUDENTS)
    course.run("build", "quiz")
    return course


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = built.copy(tmp_path_factory.mktemp("sat"))
    questions = {student: paper_of(course, student).questions for student in STUDENTS}
    sit(course, "key")
    sit(course, "blank", dict.fromkeys([*SLOTS, "q6"]))
    q = questions["slips"]
    answers = {"q1": q["q1"].key.replace("return", "x = abs(x)\n    return"), "q2": q["q2"].stub + "  # looked at"}
    answers |= {"q3": str(1 - q["q3"].values[0]), "q4": repr(letters(q["q4"], False)[0])}
    sit(course, "slips", answers | {"q5": repr(letters(q["q5"], True)[:1])})
    q = questions["casual"]
    answers = {"q3": q["q3"].key.replace(".", ","), "q4": letters(q["q4"], True)[0].upper() + ")  # I think"}
    sit(course, "casual", answers | {"q5": " and ".join(letters(q["q5"], True))})
    worked_out = code_cell(f"top = {questions['computes']['q3'].values[0] * 7}")
    sit(course, "computes", {"q3": "top / 7"}, change=lambda cells: cells.insert(2, worked_out))
    sit(course, "vague", {"q3": '"about half"', "q5": '"a, b, c, d"'})
    sit(course, "swapped", paper="key")
    sit(course, "above", {"q2": None}, change=lambda cells: cells.insert(2, code_cell(questions["above"]["q2"].key)))

    def strip(cells):
        for cell in cells:
            cell["metadata"] = {}
            if cell["source"].startswith("quiz_q3"):
                cell["source"] = cell["source"].partition("= ")[2]

    # The untouched paper lies beside the work, under the usual name.
    path = sit(course, "stripped", change=strip)
    path.rename(path.with_name("quiz (1).ipynb"))
    shutil.copy(course.root / "papers/stripped/quiz/quiz.ipynb", path)
    course.results = grade(course)
    return course


@pytest.fixture
def course(built, tmp_path):
    return built.copy(tmp_path)


@pytest.fixture
def sat(graded, tmp_path):
    course = graded.copy(tmp_path)
    for student in ("key", "casual", "slips", "swapped"):
        course.mark(student, "q6", 3)
    return course


def test_papers_depend_on_nothing_but_the_secret_the_exam_and_the_student(built, course):
    for folder in ("papers", "keys", ".lingrade/papers"):
        shutil.rmtree(course.root / folder)
    course.run("accept-loss")
    enrol(course, ["aaa", *STUDENTS])
    course.cold().run("build", "quiz")  # with another hash seed
    assert files(built, "papers", "keys").items() < files(course, "papers", "keys").items()
    statements = [tuple(q.statement for q in paper_of(course, each).questions.values()) for each in STUDENTS]
    assert len(set(statements)) == len(STUDENTS)


def test_a_paper_is_a_valid_notebook_that_gives_nothing_away(built):
    bank = read_bank(open_course(built.root).exam("quiz"))
    for student in STUDENTS:
        path, dealt = built.root / "papers" / student / "quiz/quiz.ipynb", paper_of(built, student).questions
        nbformat.validate(nbformat.read(path, 4))
        text = "".join(file.read_text("utf-8") for file in path.parent.iterdir())
        for private in ("secret", "Because", "model answer", "[x]", "TELLTALE", "loses_sign", "is lost", "<b>"):
            assert private not in text
        assert f"return {FUNCTIONS[dealt['q1'].name]}" not in text
        unused = bank.entries.keys() - {question.name for question in dealt.values()}
        assert not [name for name in unused if bank.entries[name].statement.partition(":")[0] in text]
    outline = (built.root / "release/quiz/quiz.ipynb").read_text("utf-8")
    assert not [name for name, entry in bank.entries.items() if name in outline or entry.statement[:6] in outline]


def test_practice_papers_share_no_question_with_a_real_one(course):
    course.run("build", "quiz", "--practice", "2")
    first, second = ((course.root / f"practice/paper-{n}/quiz/quiz.ipynb").read_text("utf-8") for n in (1, 2))
    assert first != second and "Form p" in first and "def fifth" in first
    assert not [q for s in STUDENTS for q in paper_of(course, s).questions.values() if q.statement[:12] in first]
    assert (course.root / "practice/paper-1/quiz/quiz-key.ipynb").exists()


@pytest.mark.parametrize("student", ["key", "casual", "computes", "above", "stripped"])
def test_right_answers_however_they_are_given(graded, student):
    assert scores(graded.results[student]) == [4, 3, 2, 1, 2]
    assert graded.results[student]["written"]["q6"].startswith("The model answer")
    assert graded.results["casual"]["notes"] == []


def test_blanks_slips_and_partial_credit(graded):
    blank, slips = (graded.results[student] for student in ("blank", "slips"))
    assert {exercise["status"] for exercise in blank["exercises"].values()} == {"not_attempted"}
    assert scores(blank) == [0] * 5 and "No exercise is answered" in blank["flags"][0]
    assert scores(slips) == [2, 0, 0, 0, 1]
    diagnoses = [slips["exercises"][slot]["diagnosis"] for slot in SLOTS]
    assert diagnoses[:3] == ["The sign of `x` is lost."] * 2 + ["That is the other share."]
    assert "is wrong. Because" in diagnoses[3] and "is right too" in diagnoses[4]


def test_an_answer_that_cannot_be_read_waits_for_a_person(sat):
    sat.mark("vague", "q6", 0)
    grade = sat.grades("quiz")["vague"]
    assert (grade.status, grade.parts["q3"].score, grade.parts["q5"].score) == ("pending", None, 0)
    sat.mark("vague", "q3", 1)
    assert sat.grades("quiz")["vague"].score == 9


def test_anothers_paper_waits_until_staff_say_that_it_was_handed_out(sat, graded):
    assert sum(scores(graded.results["swapped"])) < 12 and "key" not in graded.results["swapped"]["flags"][0]
    assert sat.grades("quiz")["swapped"].status == "pending"
    sat.run("build", "quiz", "--gave", "swapped=key")
    assert sat.grades("quiz")["swapped"].status == "not_graded"
    grade(sat)
    assert sat.grades("quiz")["swapped"].score == 15


def test_editing_the_pools_never_changes_what_a_student_is_graded_against(sat):
    dealt, before = paper_of(sat, "key").questions, files(sat, "papers")
    sat.edit("grading_config.py", f'"{dealt["q1"].name}"', '"fifth"')
    sat.edit("grading_config.py", ', practice=("fifth",)', "")
    sat.edit("source/quiz/quiz.ipynb", f"Form {dealt['q3'].name[-1]}: what share", "What else")
    sat.edit("autograder/quiz/test_quiz.py", "rng.integers(2, 90, 2)", "rng.integers(100, 900, 2)")
    assert "add --redraw" in sat.run("build", "quiz").stderr and files(sat, "papers") == before
    sat.run("build", "quiz", "--redraw")
    assert {path.parts[1] for path, content in files(sat, "papers").items() if content != before[path]} == {"absent"}
    # Their first paper was already in their hands.
    key = json.loads(before[next(path for path in before if path.parts[1] == "absent" and path.suffix == ".ipynb")])
    (sat.root / "submitted/absent/quiz").mkdir(parents=True)
    (sat.root / "submitted/absent/quiz/quiz.ipynb").write_text(json.dumps(key))
    results = grade(sat)
    assert scores(results["key"]) == [4, 3, 2, 1, 2] and not results["absent"]["paper"]["foreign"]

    sat.edit("source/quiz/quiz.ipynb", f"Write `{dealt['q1'].name}`", "Write something else")
    assert "may be for another question" in grade(sat, "--force", code=1)["key"]["notes"][0]


def test_after_one_questions_tests_change_only_it_runs_again(course):
    judged, dealt = course.log_judging(), paper_of(course, "slips").questions
    name, other = dealt["q1"].name, dealt["q2"].name
    extra = course.root / "autograder/quiz/test_extra.py"
    extra.write_text(
        f'import pytest\n@pytest.mark.exercise("{name}")\ndef test_more(check):\n    "More."\n'
        "    check.matches_reference(2.5)\n"
    )
    sit(course, "slips", {"q1": dealt["q1"].key.replace("return", "x = abs(x)\n    return")})
    before = scores(grade(course, "--workers", "1")["slips"])
    assert judged() == {name, other}

    extra.write_text(extra.read_text().replace("2.5", "-2.5"))
    after = grade(course, "--workers", "1")
    assert judged() == {name}
    assert (before[0], scores(after["slips"])) == (2.67, [1.33, *before[1:]])
    assert after == grade(course, "--force")

    course.edit("grading_config.py", 'kind="bug", points=3', 'kind="bug", points=5')
    course.run("build", "quiz")
    assert scores(grade(course)["slips"])[1] == 5


def test_a_wrong_key_is_mended_by_building_again(sat):
    sat.edit("autograder/quiz/test_quiz.py", "a / (a + b), decimals", "b / (a + b), decimals")
    sat.edit("autograder/quiz/test_quiz.py", 'share.": b /', 'share.": a /')
    before = files(sat, "papers")
    assert "The key has changed" in sat.run("build", "quiz").stderr and files(sat, "papers") == before
    results = grade(sat)
    assert (scores(results["key"])[2], scores(results["slips"])[2]) == (0, 2)


def test_a_make_up_is_a_fresh_paper(sat):
    first = paper_of(sat, "key")
    settings(sat, make_ups='{"key": Sitting(), "absent": Sitting()}')
    sat.run("build", "quiz")
    assert all(q.name != first.questions[slot].name for slot, q in paper_of(sat, "key").questions.items())
    grades = sat.grades("quiz")
    assert (grades["key"].status, grades["absent"].overdue) == ("pending", False)
    sit(sat, "key", {"q6": None})
    grade(sat)
    sat.mark("key", "q6", 0)
    assert sat.grades("quiz")["key"].score == 12


@pytest.mark.parametrize(
    ("closes", "started", "extra", "time", "caution"),
    [
        (None, None, 0, "10:35:59", None),
        (None, None, 0, "10:36:00", "6 minutes after"),
        (None, None, 15, "10:50:00", None),
        (None, None, 0, "09:59:00", "before their sitting opened"),
        ("14:00", None, 0, "13:00:00", "only the window"),
        ("14:00", "12:00", 0, "13:00:00", "30 minutes after"),
        ("14:00", "12:00", 30, "13:00:00", None),
        ("14:00", "13:50", 0, "14:20:00", "20 minutes after"),
    ],
)
def test_time_is_checked_and_a_person_decides(sat, closes, started, extra, time, caution):
    window = f'Sitting(opens="2026-03-02 10:00", closes={closes and f"2026-03-02 {closes}"!r})'
    settings(sat, sitting=window, grace_minutes=5, extra_minutes={"key": extra})
    starts = {"key": datetime.fromisoformat(f"2026-03-02 {started}")} if started else {}
    Proceedings(starts=starts).save(open_course(sat.root).exam("quiz"))
    (sat.root / "submitted/key/quiz/timestamp.txt").write_text(f"2026-03-02 {time}+01:00")
    found = sat.grades("quiz")["key"]
    said = [*found.cautions, *(need.detail for need in found.needs)]
    assert caution in said[0] if caution else not said
    assert found.score == (15 if caution in (None, "only the window") else None)
    assert (
        decide.override(open_course(sat.root).assignment("quiz"), "key", "days-late", 0, "Fine.", False)[1].score == 15
    )


def test_one_question_can_be_adjusted_or_voided(sat):
    question, before = paper_of(sat, "slips").questions["q3"].name, sat.grades("quiz")
    sat.run("adjust", "quiz", question, "1.5", "--reason", "It was harder.")
    for student, after in sat.grades("quiz").items():
        if after.parts and after.parts["q3"].score is not None:
            added = 1.5 * (after.result.paper.questions["q3"] == question)
            assert after.parts["q3"].score == min(before[student].parts["q3"].score + added, 2)
    decide.void(open_course(sat.root).assignment("quiz"), Void(what=question, how="full points", reason="Unclear."))
    assert sat.grades("quiz")["slips"].score == before["slips"].score + 2
    with pytest.raises(UserError, match="is not among"):
        decide.void(open_course(sat.root).assignment("quiz"), Void(what=question, how="left out", reason="Unclear."))


def test_feedback_is_withheld_until_released(sat):
    assert "withheld" in sat.run("feedback", "quiz").stderr and not (sat.root / "feedback").exists()
    page = sat.root / "feedback/slips/quiz/quiz.html"
    for level, shows_answers in {"hints": False, "full": True}.items():
        settings(sat, feedback=repr(level))
        write_feedback(open_course(sat.root).assignment("quiz"))
        text = page.read_text("utf-8")
        assert "That is the other share." in text and "Question 3" in text
        assert ("The right answer is" in text, "The working" in text) == (shows_answers, shows_answers)
    settings(sat, feedback='"withheld"')
    write_feedback(open_course(sat.root).assignment("quiz"))
    assert not page.exists()
    with pytest.raises(UserError, match="withheld"):
        feedback_zip(open_course(sat.root).assignment("quiz"), "canvas")


def test_check_proves_the_papers_and_finds_a_bug_that_is_none(course):
    said = course.run("check", "quiz", "--seeds", "0", "--no-mutants", "--papers", "12").stderr
    assert "12 papers, each of 15 points: 12 keys earn 100%, 12 blanks 0%" in said
    course.edit("source/quiz/quiz.ipynb", "return 2 * x", "return 2 + x")
    course.edit("source/quiz/quiz.ipynb", "Explain a.", "Explain a. The model answer to a.")
    said = course.run("check", "quiz", "--seeds", "0", "--no-mutants", "--papers", "12", code=1).stderr
    assert "`twice`, on a paper" in said and "its key earns 0 of 4" in said and "holds its answer" in said


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("grading_config.py", '"twice", "thrice", ', '"twice", ', "at least 3"),
        ("grading_config.py", '"one_more"', '"twice"', "listed twice"),
        ("grading_config.py", '"one_more"', '"none_more"', "has no `## Question: none_more`"),
        ("grading_config.py", '"choice", 1, "pick"', '"number", 1, "pick"', "has options"),
        ("source/quiz/quiz.ipynb", "- [ ] Option two of a", "- [x] Option two of a", "exactly one right"),
        ("source/quiz/quiz.ipynb", "- [x] Option one of a", "1. [x] Option one of a", "would show students"),
        ("source/quiz/quiz.ipynb", "    ### END SOLUTION", "", "between `### BEGIN SOLUTION`|a question is"),
        ("source/quiz/quiz.ipynb", "## Question: say_b", "## Question say_b", "a question is a cell"),
    ],
)
def test_a_faulty_exam_is_refused(course, file, old, new, cause):
    course.edit(file, old, new)
    with pytest.raises(UserError, match=cause):
        read_bank(open_course(course.root).exam("quiz"))


def test_another_reference_package_on_the_path_is_not_used(sat, tmp_path):
    (tmp_path / "other/reference").mkdir(parents=True)
    for module in ("__init__", "sums"):
        (tmp_path / f"other/reference/{module}.py").write_text("raise ImportError('another course')")
    path = os.pathsep.join([str(tmp_path / "other"), os.environ.get("PYTHONPATH", "")])
    sat.options["env"] = {**sat.options["env"], "PYTHONPATH": path}
    assert scores(grade(sat, "--force")["key"]) == [4, 3, 2, 1, 2]
