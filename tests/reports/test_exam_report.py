"""The exam's part of the class report."""

import re
import shlex
from html import unescape

import numpy as np
import pytest
from kit import Class
from quiz import paper_of, sit, write_quiz
from simulated import copied, pool_scores, sitting

from lingrade.notebooks.exam.paper import Question
from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster
from lingrade.reports.class_report.copying import unexplained
from lingrade.reports.class_report.pools import harder_than_chance
from lingrade.reports.class_report.write import write_report, write_term

STUDENTS = [f"s{number:02}" for number in range(30)]


def section(course, id):
    page = write_report(open_course(course.root).assignment("quiz")).read_text("utf-8")
    assert "<b>" not in page
    found = re.search(rf'<section id="{id}">.*?</section>', page, re.DOTALL)[0]
    return " ".join(unescape(re.sub("<[^>]*>", "", found.replace("</t", " </t"))).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("quiz"))
    write_quiz(course.root)
    opened = open_course(course.root)
    save_roster(opened, [Student(id=each, first_name="<b>", last_name=each) for each in STUDENTS])
    course.run("build", "quiz")  # not in this process, which must import no other course's suite
    dealt = course.dealt = {student: paper_of(course, student).questions for student in STUDENTS}
    course.unlucky = [each for each in STUDENTS[6:] if dealt[each]["q4"].name == "pick_a"]
    course.undealt = next(each["q1"] for each in dealt.values() if each["q1"].name != dealt["s05"]["q1"].name)
    for student in STUDENTS[6:]:
        wrong = next(letter for letter in "ab" if letter not in dealt[student]["q4"].key)
        sit(course, student, {"q4": repr(wrong)} if student in course.unlucky else {})
    for student, owner in {"s00": "s01", "s01": "s00", "s02": "s29"}.items():
        sit(course, student, paper=owner)
    sit(course, "s03", {"q3": dealt["s27"]["q3"].key, "q1": dealt["s03"]["q1"].key + " + x**2", "q6": None})
    sit(course, "s04", {"q3": str(1 - dealt["s04"]["q3"].values[0])})
    sit(course, "s05", {"q1": course.undealt.key, "q3": '"about half"'})
    course.run("grade", "quiz")
    return course


def test_a_harder_question_comes_with_commands_that_work(graded, tmp_path, command):
    course, unlucky = graded.copy(tmp_path), len(graded.unlucky)
    got = sum(graded.dealt[each]["q4"].name == "pick_a" for each in STUDENTS[3:])
    row = f"pick_a {got} {1 - unlucky / got:.0%} harder"
    said = section(course, "pools")
    assert said.count("proved harder than chance") == 1 and row in said
    assert f"cost the {got} students who got it {round(unlucky / got, 1):g} of its 1 point" in said
    adjust, void = (shlex.split(line) for line in re.findall(r"lingrade ((?:adjust|void) .*?pool\.')", said))
    command(course, *adjust)
    assert {course.grades("quiz")[each].parts["q4"].score for each in graded.unlucky} == {1}
    assert f"{row}; adjusted by 1" in section(course, "pools") and "lingrade" not in section(course, "pools")
    command(course, *void)
    assert f"{row}; void" in section(course, "pools") and "Void" not in section(course, "items")


def test_blanks_do_not_make_a_question_look_hard_while_others_are_unmarked(graded, tmp_path):
    course, question = graded.copy(tmp_path), graded.dealt["s03"]["q6"].name
    alike = [each for each in STUDENTS[4:] if graded.dealt[each]["q6"].name == question]
    course.mark(alike[0], "q6", 1.5)
    assert f"{question} {len(alike) + 1} 50%without {len(alike)} unmarked or blank too few" in section(course, "pools")


def test_papers_functions_and_numbers_of_others_are_named(graded):
    said = section(graded, "copying").replace("<b> ", "")
    assert "s00 handed in the paper of s01, who handed in this student's paper." in said
    assert "s02 handed in the paper of s29, who handed in that paper too." in said
    assert "lingrade build quiz --gave s02=s29" in said
    assert f"s05 defined {graded.undealt.name}" in said and said.count(" defined ") == 1
    assert re.search(rf"proves nothing: 1 student .* s03 q3: {float(graded.dealt['s27']['q3'].key)} .*s27", said)


def test_the_other_sections_name_the_question(graded):
    dealt = graded.dealt
    assert f"That is the other share. In {dealt['s04']['q3'].name} (q3)" in section(graded, "mistakes")
    groups = section(graded, "groups")
    assert f"1 answer to {dealt['s03']['q1'].name} (q1)" in groups and "earlier release" not in groups
    assert "withheld" in section(graded, "students") and "code" not in section(graded, "scores")
    assert "1 question harder than chance" in write_term(open_course(graded.root)).read_text("utf-8")


def test_fair_pools_are_seldom_warned_of_and_a_hard_question_mostly_is():
    rng = np.random.default_rng(1)
    assert sum(bool(harder_than_chance(pool_scores(rng, 45, slots=4))) for _ in range(60)) <= 7
    assert all("0a" in harder_than_chance(pool_scores(rng, 300, slots=4, gap=0.4)) for _ in range(3))
    assert not harder_than_chance([{"a": [0] * 4, "b": [1] * 50, "c": [1] * 50}])


def test_copies_stand_out_from_honest_mistakes():
    rng = np.random.default_rng(1)
    keys, papers, wrong = sitting(rng, 300)
    matches = keys.matches(wrong | {"0": copied(papers[0], papers[1])})
    assert len(matches) > 100
    assert [(each.student, each.classmates) for each in matches if each.is_strong] == [("0", ["1"])]

    keys, papers, wrong = sitting(rng, 8)
    (match,) = keys.matches({"0": copied(papers[0], papers[1])[:1]})
    assert "1" in match.classmates and not match.is_strong
    assert not keys.matches({"0": [each for each in copied(papers[0], papers[1]) if not each.is_number]})


@pytest.mark.parametrize(("text", "is_evidence"), [("0.57", False), ("0.4", False), ("0.25", True), ("1, 2", True)])
def test_a_slip_or_coarse_rounding_is_no_evidence(text, is_evidence):
    numbers = {"values": [3 / 7], "decimals": 2, "slips": {"The other share.": [4 / 7]}}
    question = Question(name="share", kind="number", source="", statement="", key="0.43", **numbers)
    assert bool(unexplained("q1", question, text)) == is_evidence


def test_a_function_that_a_homework_has_too_is_no_sign_of_another_paper(graded, tmp_path):
    course = graded.copy(tmp_path)
    homework = f"Assignment(title='', reference='quiz', exercises={{{graded.undealt.name!r}: Exercise(points=1)}})"
    with open(course.root / "grading_config.py", "a") as config:
        config.write("\nfrom lingrade.config import *\n")
        config.write(f"CONFIG = Config(**dict(CONFIG, assignments=CONFIG.assignments | {{'hw': {homework}}}))\n")
    assert " defined " not in section(course, "copying")
