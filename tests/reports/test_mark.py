"""`lingrade mark`, in a real browser. The tests share one server and follow on from each other."""

import csv
import io
import re
import shlex
import signal
import socket
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from kit import ENVIRONMENT, HW1, Class
from pages import enter, loaded
from playwright.sync_api import expect
from saved import HOSTILE_HTML, display, png

from lingrade.authoring.draft import Draft
from lingrade.notebooks.master import nbgrader_marks
from lingrade.records.course import open_course
from lingrade.records.gradebook.marks import read_marks

ODD_ID = "Zoë <img src=x onerror=ran=1> [1]"
ANSWER = "As $a<b$ & `x < y && z`, a<b and c>d:\n\n- one\n- two $\\begin{matrix}1 & 2\\end{matrix}$"
HOSTILE_ANSWER = (
    f"{HOSTILE_HTML}\n\n![a](/beacon) [b](javascript:ran=1) <a href=/beacon>c</a>\n\n"
    r"$\href{javascript:ran=1}{d}$ $\cssId{r_squared}{e}$ $\class{score}{f}$ $\style{background:url(/beacon)}{g}$ "
    r"$\href{/beacon}{h}$ $\bbox[background:url(/beacon)]{i}$ $\colorbox{url(/beacon)}{j}$ "
    r"$\unicode[x;background:url(/beacon)]{41}$ $\mmlToken{mi}[style='background:url(/beacon)']{k}$ $\require{beacon}$"
)
GRADE_URL = "() => location.origin + formgrader.grades.findWhere({name: 'duplicate_column'}).url()"
expect.set_options(timeout=30_000)


def handout():
    """Without its formulas, which would be typeset anew on every page. test_week.py marks with them."""
    draft = Draft(HW1)
    for cell in draft.notebook["cells"]:
        if cell["cell_type"] == "markdown" and not nbgrader_marks(cell).get("solution"):
            cell["source"] = "".join(cell["source"]).replace("$", "`")
    return draft


def solved():
    return handout().solved()


def hostile():
    draft = solved().write("duplicate_column", HOSTILE_ANSWER).add_cell("show()")
    draft.notebook["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"abc": {}}}
    draft.notebook["cells"][-1]["outputs"] = [
        display("image/png", png()),
        display("text/html", HOSTILE_HTML),
        display("text/markdown", HOSTILE_ANSWER),
        display("application/javascript", "ran = 1"),
        display(
            "image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" onload="ran=1"><image href="/beacon"/></svg>'
        ),
        display("application/vnd.jupyter.widget-view+json", {"model_id": "abc"}),
        {"output_type": "stream", "text": f"{HOSTILE_HTML}\ud800"},
    ]
    return draft


@pytest.fixture(scope="module")
def marking(new_class, tmp_path_factory):
    course = new_class().without_preload()
    (course.root / "release/hw1/hw1.ipynb").write_bytes(handout().content())
    course.submit("ada", solved().write("duplicate_column", ANSWER).write("reading_weights", "Units."))
    course.submit("ben", solved().begin_with("predict_linear", "b = 0").write("duplicate_column", "Twins."))
    course.submit("cy", handout())
    course.submit(ODD_ID, hostile())
    course.grade()

    # Someone whose own Jupyter is open to all, and who has not activated the environment.
    settings = tmp_path_factory.mktemp("jupyter")
    (settings / "jupyter_server_config.py").write_text("c.IdentityProvider.token = ''")
    for folder in (settings, course.root):
        (folder / "nbgrader_config.py").write_text("c.CourseDirectory.db_url = 'sqlite://'")
    course.opened = settings / "opened"
    opener = [sys.executable, "-c", f"import sys\nopen({str(course.opened)!r}, 'w').write(sys.argv[1])", "%s"]
    own = {"JUPYTER_CONFIG_DIR": str(settings), "JUPYTER_TOKEN": "weak", "BROWSER": shlex.join(opener)}
    with Class(course.root, env={**ENVIRONMENT, **own, "PATH": "/usr/bin:/bin"}).start("mark", "hw1") as course.server:
        try:
            course.url = course.server.stdout.readline().strip()
            course.origin = f"http://{urlsplit(course.url).netloc}"
            yield course
        finally:
            course.server.kill()


@pytest.fixture
def page(marking, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.requested, errors = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
        assert [url for url in page.requested if not url.startswith((f"{marking.origin}/", "about:", "file:"))] == []
        assert not errors, errors[0]


def open_submission(marking, page, student):
    page.goto(marking.url)
    row = page.locator("#main-table tr", has=page.get_by_text(student, exact=True))
    row.locator("a.name-hidden").click()
    loaded(page)


def typeset(page):
    page.wait_for_function("() => MathJax.loaded")


def exported(marking, student):
    rows = csv.DictReader(io.StringIO(marking.run("export", "-o", "-").stdout.removeprefix("\ufeff")))
    return next(row for row in rows if row["student"] == student)


def test_a_mark_and_a_comment_reach_feedback_and_export(marking, page):
    open_submission(marking, page, "ada")
    typeset(page)
    answer = page.locator(".nbgrader_cell:has(#duplicate_column) .text_cell_render")
    assert answer.locator("code").inner_text() == "x < y && z"
    assert "a<b and c>d" in answer.inner_text()
    assert answer.locator("script").all_text_contents() == ["a<b", r"\begin{matrix}1 & 2\end{matrix}"]
    assert (answer.locator("li").count(), answer.locator(".MathJax").count()) == (2, 2)
    assert "Marking, in equal parts" in page.locator(".model-answer").first.inner_text()
    assert "Marking, in equal parts" not in (marking.root / "autograded/ada/hw1/hw1.ipynb").read_text()
    expect(page.locator("#duplicate_column")).to_be_focused()

    assert enter(page, "#duplicate_column", "2,5") == 200
    assert enter(page, "#duplicate_column-comment", "Say why it is <singular>.") == 200
    row = exported(marking, "ada")
    assert [row[f"hw1 {part}"] for part in ("duplicate_column", "reading_weights")] == ["2.5", "pending"]

    marking.grade("--force")
    assert enter(page, "#reading_weights", "1") == 200
    row = exported(marking, "ada")
    assert row["hw1 (total)"] == "23.5"
    assert row["hw1 (comments)"] == "duplicate_column: Say why it is <singular>."
    marking.run("feedback", "hw1")
    page.goto(marking.page("ada").as_uri())
    assert re.search(r"2\.5.*Say why it is <singular>\.", page.inner_text("#duplicate_column"), re.DOTALL)


def test_a_mark_that_cannot_be_right_is_refused_aloud(marking, page):
    open_submission(marking, page, "ben")
    assert enter(page, "#duplicate_column", "1") == 200
    for typed in ("25", "-1", "1,000", "nan", "2/3"):
        assert enter(page, "#duplicate_column", typed) == 409
        expect(page.locator("#not-saved")).to_contain_text(f'"{typed}" is not a number from 0 to 3')
    assert page.request.get(page.evaluate(GRADE_URL)).json()["manual_score"] == 1
    assert enter(page, "#duplicate_column", "0") == 200
    expect(page.locator("#not-saved")).to_be_empty()
    assert enter(page, "#duplicate_column_extra_credit", "-2") == 409


def test_hostile_work_runs_nothing_and_loads_nothing(marking, page):
    open_submission(marking, page, ODD_ID)
    typeset(page)
    assert page.evaluate("() => window.ran") is None
    assert [url for url in page.requested if "beacon" in url or url.endswith("/x")] == []
    assert page.text_content("a.name-shown").strip() == ODD_ID
    assert [page.locator(control).count() for control in (".score", "#r_squared", ".verdict")] == [9, 1, 7]
    assert page.locator(".saved a, .nbgrader_cell a, iframe, form").count() == 0
    assert "Saved by the student" in page.inner_text(".saved .caption")
    assert page.inner_text(".saved td") == "0.75"
    assert page.locator(".saved img").first.evaluate("image => image.naturalWidth") == 40


@pytest.mark.slow
def test_moving_between_submissions(marking, page):
    page.goto(marking.url)
    expect(page.locator("td.name")).to_have_count(4)
    order = page.locator("td.name .name-shown").all_text_contents()
    open_submission(marking, page, order[0])
    page.click("text=Reading weights >> nth=0")
    page.click(".next a")
    expect(page.locator("a.name-shown")).to_have_text(order[1])
    expect(page.locator("#reading_weights")).to_be_focused()
    page.keyboard.press("Control+,")
    expect(page.locator("a.name-shown")).to_have_text(order[0])
    loaded(page)
    page.click("text=Next with failed tests")
    expect(page.locator("a.name-shown")).to_have_text(next(name for name in order[1:] if name in ("ben", "cy")))

    rows = page.request.get(f"{marking.origin}/formgrader/api/submitted_notebooks/hw1/hw1").json()
    blank = next(row["id"] for row in rows if row["student"] == "cy")
    onward = page.request.get(f"{marking.origin}/formgrader/submissions/{blank}/next_unmarked").url
    assert onward.split("/")[-2] in [row["id"] for row in rows if row["needs_manual_grade"]]
    page.click("text=Manual Grading")
    expect(page.locator("td.num-submissions")).to_have_text("4")


def test_only_the_token_opens_it_and_only_to_mark(marking, page):
    listening = [c.laddr.ip for c in psutil.Process(marking.server.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    for path in ("gradebook/hw1/hw1", "api/submitted_notebooks/hw1/hw1", "submissions/0/next"):
        for query in ("", "?token=", "?token=weak"):
            assert page.request.get(f"{marking.origin}/formgrader/{path}{query}").status == 403

    page.goto(marking.opened.read_text())
    expect(page.locator("td.name")).to_have_count(4)
    assert page.locator("a[href*=manage]").count() == 0
    token = urlsplit(marking.url).query
    steps = ["assign", "release", "collect", "generate_feedback", "release_feedback"]
    absent = ["formgrader/api/submission/hw1/ada/autograde", *(f"formgrader/api/assignment/hw1/{s}" for s in steps)]
    for path in (*absent, "api/kernels", "api/terminals", "api/contents", "formgrader/manage_assignments"):
        assert page.request.post(f"{marking.origin}/{path}?{token}").status == 404
    # Another site's page would have the cookie, but not the header that repeats it.
    assert page.request.put(f"{marking.origin}/formgrader/api/grade/0", data={}).status == 403


def test_no_mark_goes_to_an_answer_that_the_marker_did_not_see(marking, page):
    open_submission(marking, page, "cy")
    marking.submit("cy", solved().write("duplicate_column", "Now answered."))
    marking.submit("ben", b"")
    marking.submit("ada", solved().write("duplicate_column", "Reworded.").write("reading_weights", "Units."))
    assert "has changed since this was graded" in page.request.get(page.url).text()
    marking.grade()
    assert enter(page, "#duplicate_column", "0") == 409
    expect(page.locator("#not-saved")).to_contain_text("Reload the page")
    rows = page.request.get(f"{marking.origin}/formgrader/api/submitted_notebooks/hw1/hw1").json()
    assert {row["student"] for row in rows} == {"ada", "cy", ODD_ID}

    # Passing through must not confirm a mark that was given for an earlier answer.
    page.on("dialog", lambda dialog: dialog.accept())
    open_submission(marking, page, "ada")
    with page.expect_navigation():
        page.keyboard.press("Control+Shift+.")
    assert read_marks(open_course(marking.root).assignment("hw1"))["ada"]["duplicate_column"].outdated
    open_submission(marking, page, "ada")
    page.click(".mark-graded:visible")
    page.fill("#reading_weights", "2")
    with page.expect_navigation():
        page.click(".next a")
    marks = read_marks(open_course(marking.root).assignment("hw1"))["ada"]
    assert (marks["duplicate_column"].outdated, marks["reading_weights"].score) == (False, 2)


def test_a_port_in_use_is_named(marking):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in marking.run("mark", "--no-browser", "--port", port, code=1).stderr


def test_it_stops_quietly_and_the_page_says_so(marking, page):
    open_submission(marking, page, "ada")
    typeset(page)
    marking.server.send_signal(signal.SIGINT)
    _, said = marking.server.communicate(timeout=60)
    assert marking.server.returncode == 0
    assert said.splitlines()[0] == "hw1: 4 answers to mark in 4 graded submissions."
    assert len(said.splitlines()) == 3, said
    assert not list(marking.root.glob(".lingrade/mark-*"))
    page.fill("#duplicate_column", "3")
    page.keyboard.press("Escape")
    expect(page.locator("#not-saved")).to_contain_text("NOT SAVED (duplicate_column)")


def test_with_nothing_graded_it_says_what_to_run(course):
    course.submit("ada", solved())
    assert "nothing to mark. Run `lingrade grade hw1`" in course.run("mark", "hw1", code=1).stderr
