"""The instructor's pages, in a browser."""

from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from made_up import MadeUp, wrong
from pages import visit

from lingrade.records.results import Example
from lingrade.records.roster import Student, save_roster
from lingrade.reports.class_report.commenting import comment_on
from lingrade.reports.class_report.write import write_term
from lingrade.reports.feedback.write import write_feedback

HOSTILE = '"></pre></td></script><img src=x onerror="document.title=1"><script>document.title=1</script>' + "W" * 90
ODD_ID = "a#b?c%41 <é>&'\""
PAGES = ["hw1.html", "index.html"]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    course = MadeUp(tmp_path_factory.mktemp("reported"))
    for name in ("hw1", "hw2"):
        course.configure(name, 'timezone="UTC"', due='"2020-01-01 23:59"')
    course.hand_in("twenty")
    course.hand_in("nine", normal_equation=0, gradient_step=0, r_squared=0)
    course.hand_in("essay", written="Because.")
    example = Example(call=HOSTILE, expected=HOSTILE, actual=HOSTILE)
    odd = wrong(way="odd", code=HOSTILE, message=HOSTILE, example=example)
    course.hand_in(ODD_ID, result={"flags": [HOSTILE]}, r_squared=odd, standardize=wrong(diagnosis=HOSTILE))
    course.enrol("absent")
    names = [Student(id=ODD_ID, first_name=HOSTILE), Student(id="twenty", first_name="Zoë", last_name="Åberg")]
    save_roster(course.open(), names)
    comment_on(course.open().assignment("hw1"), odd["behaviour"], HOSTILE)
    write_feedback(course.open().assignment("hw1"))
    course.hand_in("no-page-yet", normal_equation=2)
    course.hand_in("twenty", "hw2")
    return write_term(course.open()).parent


def column(page, number):
    return page.locator(f".sortable tbody tr > :nth-child({number})").all_inner_texts()


def test_numbers_sort_as_numbers_and_words_come_last(reports, browser):
    page = visit(browser, reports / "hw1.html")
    page.get_by_role("button", name="Total").press("Enter")
    assert column(page, 2) == ["9", "15", "18", "20", "missing", "pending"]
    assert page.locator("[aria-sort=ascending]").inner_text() == "Total of 25"
    page.keyboard.press("Space")
    assert column(page, 2) == ["20", "18", "15", "9", "pending", "missing"]
    assert page.locator("[aria-sort]").get_attribute("aria-sort") == "descending"
    page.get_by_role("button", name="Student").click()
    assert [cell.split()[-1] for cell in column(page, 1)][1:] == ["twenty", "absent", "essay", "nine", "no-page-yet"]
    assert page.locator("[aria-sort]").inner_text() == "Student"


def test_the_term_sorts_by_its_percentage(reports, browser):
    page = visit(browser, reports / "index.html")
    page.get_by_role("button", name="Term").click()
    assert column(page, 2) == ["0", "18", "30", "36", "81.07", "pending at best 50"]
    assert column(page, 3) == ["missing", "36", "60", "72", "80", "pending"]


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(reports, browser, name):
    page = visit(browser, reports / name)
    for address in map(urlsplit, page.eval_on_selector_all("a", "links => links.map(link => link.href)")):
        target = Path(url2pathname(address.path)).read_text("utf-8")
        assert not address.fragment or f'id="{address.fragment}"' in target
    assert not page.locator(".sortable tr", has_text="no-page-yet").locator("a").count()
    page.locator(".sortable tr", has_text=ODD_ID).locator("a").click()
    page.wait_for_url("**/hw1/hw1.html")
    assert page.title().endswith(f"feedback for {ODD_ID}")


@pytest.mark.parametrize(("name", "times"), [("hw1.html", 12), ("index.html", 2)])
def test_text_stays_text_and_fits_a_phone(reports, browser, name, times):
    page = visit(browser, reports / name, 360)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.inner_text("main").count(HOSTILE) == times
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_without_javascript_only_sorting_is_lost(reports, browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((reports / "hw1.html").as_uri())
    assert not page.locator("button").count() and len(column(page, 2)) == 6
    assert "out of date: 1 feedback page" in page.inner_text("#students")
    page.click(".group summary")
    assert page.locator(".group .comment").is_visible()
