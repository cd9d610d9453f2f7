"""Made-up sittings of an exam. Run as a script, this measures what the report finds in them."""

import numpy as np

from lingrade.notebooks.exam.options import numbers_text
from lingrade.notebooks.exam.paper import Option, Paper, Question
from lingrade.reports.class_report.copying import Keys, unexplained
from lingrade.reports.class_report.pools import harder_than_chance

KINDS = ["share", "share", "share", "whole", "pair", "letter", "letter", "letter", "letter"]


def pool_scores(rng, students, slots=12, gap=0.0):
    """Pools of three, with a mean near 65%. Every third has partial credit. Question 0a is `gap` harder."""
    ability, exam = rng.uniform(0.4, 0.9, students), []
    for slot in range(slots):
        dealt, steps = rng.integers(3, size=students), 4 if slot % 3 == 2 else 1
        shares = rng.binomial(steps, ability - gap * (slot == 0) * (dealt == 0)) / steps
        exam.append({f"{slot}{letter}": list(shares[dealt == index]) for index, letter in enumerate("abc")})
    return exam


def question(rng, kind):
    fields = {"name": kind, "source": "", "statement": ""}
    if kind == "letter":
        return Question(kind="choice", key="abcd"[rng.integers(4)], options=[Option(text="", right=True)], **fields)
    a, b = rng.integers(2, 30, 2)
    values, decimals = {"share": ([a / (a + b)], 2), "whole": ([a], 0), "pair": ([a % 9, b % 9], 0)}[kind]
    return Question(kind="number", key=numbers_text(values, decimals), values=values, decimals=decimals, **fields)


def paper(rng, student):
    return Paper(drawn_for=str(student), questions={f"q{n}": question(rng, kind) for n, kind in enumerate(KINDS)})


def copied(own, other):
    """The wrong answers of someone who gives the other's key."""
    differing = {slot: each.key for slot, each in other.questions.items() if each.key != own.questions[slot].key}
    return list(filter(None, (unexplained(slot, own.questions[slot], key) for slot, key in differing.items())))


def sitting(rng, students):
    """An honest class, 40% of whose answers are random, and as plausible as any key."""
    keys, papers = Keys(), [paper(rng, student) for student in range(students)]
    for each in papers:
        keys.add(each)
    wrong = {each.drawn_for: [a for a in copied(each, paper(rng, "")) if rng.random() < 0.4] for each in papers}
    return keys, papers, wrong


def measure(rng, students, times):
    warned = np.mean([bool(harder_than_chance(pool_scores(rng, students))) for _ in range(4 * times)])
    print(f"{students} students: {warned:.1%} of {4 * times} fair exams get a warning")
    for gap in (0.2, 0.4):
        found = np.mean(["0a" in harder_than_chance(pool_scores(rng, students, gap=gap)) for _ in range(times)])
        print(f"  a question that is {gap:.0%} harder is found in {found:.0%} of {times}")
    honest, caught = 0, {1: 0, 3: 0, len(KINDS): 0}
    for _ in range(times):
        keys, papers, wrong = sitting(rng, students)
        honest += sum(match.is_strong for match in keys.matches(wrong))
        for answers in caught:
            matches = keys.matches(wrong | {"0": copied(papers[0], papers[1])[:answers]})
            caught[answers] += any(m.student == "0" and (m.is_strong or answers == 1) for m in matches)
    print(f"  honest students in the strong list of {times} classes: {honest}")
    print(f"  one number listed; three strong; all strong: {', '.join(f'{n / times:.0%}' for n in caught.values())}")


if __name__ == "__main__":
    for size in (8, 30, 100, 300):
        measure(np.random.default_rng(size), size, 100)
