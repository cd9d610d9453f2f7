"""Models of what each LMS does with an uploaded file. Each returns every change that the file would make."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import sheets
from sheets import PEOPLE

BY_CANVAS_ID = {canvas: user for user, _, canvas, *_ in PEOPLE}
BY_NUMBER = {number: user for user, number, *_ in PEOPLE}
BY_PARTICIPANT = {str(number): user for number, (user, *_) in enumerate(PEOPLE, 731)}
USERS = {user: user for user, *_ in PEOPLE}


def _rows(text, separators):
    separator = max(separators, key=text.splitlines()[0].count)
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert not any(re.match(r"[=+@]|-\D", cell) for row in rows for cell in row)
    return header, [dict(zip(header, row, strict=True)) for row in rows]


def canvas(content):
    header, rows = _rows(content.decode("utf-8-sig"), ",;")
    identity = header[: header.index("Section")]
    assert identity in (["Student", "ID"], ["Student", "ID", "SIS User ID", "SIS Login ID"])
    known = {"5512": "hw1", "5521": "hw10", "Homework 1: Linear regression": "hw1"}
    changes = {}
    for title in header[len(identity) + 1 :]:
        item = known.get(re.sub(r".* \((\d+)\)$", r"\1", title), f"new: {title}")
        for row in rows:
            who = BY_CANVAS_ID.get(row["ID"]) or BY_NUMBER.get(row["SIS User ID"]) or USERS.get(row["SIS Login ID"])
            value = re.sub(r"[.,](?=.*[.,])", "", row[title]).replace(",", ".")
            changes["points" if "Points Possible" in row["Student"] else who, item] = (
                value if value in ("", "EX") else float(value)
            )
    return changes


def canvas_gradebook(content, had=(), deductions=(), groups=()):
    """Everyone's hw1 afterwards. `deductions` are its late policy's, and `groups` those that it grades together."""
    book, changes = dict(had), canvas(content)
    for user in BY_CANVAS_ID.values():  # by id, whatever the order of the rows
        if (value := changes.get((user, "hw1"))) == "EX":
            book[user] = value
        elif value is not None:
            for member in next((group for group in groups if user in group), [user]):
                if member == user or book.get(member) != "EX":
                    book[member] = max(value - dict(deductions).get(member, 0), 0)
    return book


def _strtotime(text):
    """PHP reads ISO 8601 and English, in the server's zone unless there is an offset. Anything else counts as 1970."""
    for read in (datetime.fromisoformat, lambda text: datetime.strptime(f"{text} Z", "%A, %d %B %Y, %I:%M %p %z")):
        with suppress(ValueError):
            return (time := read(text)).replace(tzinfo=time.tzinfo or UTC)
    return datetime.fromtimestamp(0, UTC)


def moodle(content, maximum=25, words=("Identifier", "Grade", "Last modified (grade)", "Participant ", "."), at=()):
    """`at` says when each student's grade was last changed in Moodle."""
    header, rows = _rows(content.decode("utf-8-sig"), ",")
    identifier, grade, modified, prefix, mark = words
    assert {identifier, grade, modified} <= set(header)
    changes = {}
    for row in rows:
        who = BY_PARTICIPANT[row[identifier].removeprefix(prefix)]
        assert re.fullmatch(rf"\d*(\{mark}\d+)?", row[grade])
        if who in at and at[who] > _strtotime(row[modified]) + timedelta(seconds=60):
            continue
        if row[grade] and (value := float(row[grade].replace(mark, "."))) <= maximum:
            changes[who, "hw1"] = value
        changes |= {(who, title): row[title] for title in header if title.startswith("Feedback")}
    return changes


def blackboard(content):
    header, rows = _rows(content.decode("utf-16" if content[:2] == b"\xff\xfe" else "utf-8-sig"), ",\t")
    titles = set(header) - {"Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"}
    known = {"90417": "hw1", "90426": "hw10"}
    return {
        (USERS[row["Username"]], known.get(title.split("|")[-1], f"new: {title}")): _blackboard_points(title, row)
        for row in rows
        for title in titles
    }


def _blackboard_points(title, row):
    percentage = re.search(r"(\d+) Percentage]", title)
    return float(row[title]) * (int(percentage[1]) / 100 if percentage else 1)


def brightspace(content, maximum=25):
    header, rows = _rows(content.decode("utf-8-sig"), ",\t")
    assert header[-1] == "End-of-Line Indicator"
    known = {"Homework 1": "hw1", "Homework 10": "hw10"}
    changes = {}
    for row in rows:
        assert row[header[-1]] == "#"
        who = BY_NUMBER.get(row.get("OrgDefinedId", "").lstrip("#")) or USERS[row["Username"].lstrip("#")]
        for title in header:
            if " Points Grade" in title:
                changes[who, known[title.split(" Points Grade")[0]]] = min(float(row[title]), maximum)
    return changes


def canvas_feedback(content, uploads):
    """`uploads` has the name of each (user id, attachment id). Each file arrives under that name."""
    archive, arrived = zipfile.ZipFile(io.BytesIO(content)), {}
    for path in archive.namelist():
        pieces = path.split("/")[-1].split("_")
        ids = tuple(pieces[1:3] if pieces[0] == "anon" else [piece for piece in pieces if piece.isdigit()][:2])
        assert ids in uploads and not pieces[-1].startswith("link")
        arrived[ids[0], uploads[ids]] = archive.read(path)
    return arrived


def moodle_feedback(content, groups=None):
    """With `groups`, the members by group id, as a newer site reads a group assignment's zip."""
    archive, arrived = zipfile.ZipFile(io.BytesIO(content)), {}
    known = groups or {number: [user] for number, user in BY_PARTICIPANT.items()}
    for path in archive.namelist():
        parts = path.split("/")
        for index, pieces in enumerate(part.split("_", 4) for part in parts):
            if pieces[2:4] == ["assignsubmission", "file"] and pieces[1] in known:
                name = "".join(pieces[4:]) + "/".join(parts[index + 1 :])
                arrived |= {(user, name): archive.read(path) for user in known[pieces[1]]}
                break
    return arrived


SYSTEMS = {
    "canvas": (sheets.CANVAS, canvas),
    "moodle": (sheets.MOODLE, moodle),
    "blackboard": (sheets.BLACKBOARD, blackboard),
    "brightspace": (sheets.BRIGHTSPACE, brightspace),
}


GERMAN = ("ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in", ",")
