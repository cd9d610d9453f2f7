"""The week in docs/ta.md, with its own commands, from a fresh course to the sheet that Canvas imports."""

import re
import shlex
import shutil
import zipfile

import importers
from kit import HW1, ROOT, Class, handout, solved
from marker import Marker
from sheets import CANVAS

QUESTION = next(iter(HW1.written))
UPLOADS = {
    "quillada_LATE_4021_903_hw1.ipynb": solved().begin_with("r_squared", "return 0"),
    "vandambo_LATE_4022_904_hw1.ipynb": solved(),
    "reedcy_4023_901_hw1-1.ipynb": solved().write(QUESTION, "The columns are dependent."),
    "larkdi_4024_902_hw1.ipynb": handout(),
}


def documented(section):
    text = (ROOT / "docs/ta.md").read_text("utf-8").split(f"\n## {section}")[1].split("\n## ")[0]
    commands = [shlex.split(line, comments=True)[1:] for line in re.findall(r"(?m)^lingrade .*", text)]
    assert commands
    return commands


def follow(course, *sections):
    for section in sections:
        for command in documented(section):
            course.run(*command)


def in_canvas(course):
    (sheet,) = (course.root / "exports").glob("hw1*.csv")
    return importers.canvas_gradebook(sheet.read_bytes())


def mark_the_one_answer(course, browser):
    serve, split, merge = documented("4.")
    course.run(*split)
    with course.start(*serve, "--no-browser") as server, browser.new_context() as context:
        try:
            Marker(context, server.stdout.readline().strip()).press("Enter").give(2.5).wait_until_saved()
        finally:
            server.kill()
    # There was too little to share, and the one pack's marker agrees.
    (pack,) = course.root.glob("exports/hw1-marking-*.html")
    with browser.new_context() as context:
        saved = Marker(context, pack.as_uri()).press("Enter").give(2.5).save(course.root)
    assert saved.name in merge
    for name in {*merge[-2:]} - {saved.name}:
        shutil.copy(saved, course.root / name)
    assert "Merged 1 new mark" in course.run(*merge).stderr


def test_the_week(tmp_path, browser):
    Class(tmp_path).run("init", "course")
    course = Class(tmp_path / "course")
    course.configure(course='timezone="UTC", late=LatePolicy(percent_per_day=10)', due='"2026-03-02 23:59"')
    (course.root / "gradebook.csv").write_text(CANVAS.replace("MAX", "25"), "utf-8")
    with zipfile.ZipFile(course.root / "submissions.zip", "w") as download:
        for name, draft in UPLOADS.items():
            download.writestr(name, draft.content())

    follow(course, "Once a term", "2.", "3.")
    mark_the_one_answer(course, browser)
    follow(course, "5.")
    export = documented("6.")[0]
    assert "If it deducts nothing, add `--late-penalty lingrade`" in course.run(*export, code=1).stderr
    course.run(*export, "--late-penalty", "lingrade")
    follow(course, "6.")
    assert in_canvas(course) == {"ada": 12, "bo": 17.5, "cy": 22.5, "di": 0}
    pages = zipfile.ZipFile(next((course.root / "exports").glob("hw1*.zip"))).namelist()
    assert len(pages) == len(UPLOADS)

    follow(course, "7.")
    assert re.search(r"out of date for ada .*, di ", course.run("status").stdout)
    follow(course, "6.", "At the end")
    assert in_canvas(course) == {"ada": 19.5, "bo": 17.5, "cy": 22.5, "di": 2}
    assert "out of date" not in course.run("status").stdout
    assert (course.root / "exports/grades.xlsx").is_file()
