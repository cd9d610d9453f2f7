"""Making downloads, and collecting them in this process."""

import json
import zipfile

from lingrade.lms.collect.run import collect
from lingrade.records.attempts import Attempts
from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster

PDF = b"%PDF-1.7 a printout"
ROSTER = [
    Student(id="ada", first_name="Ada", last_name="Quill", email="ada@example.edu", other_ids={"canvas": "4021"}),
    Student(id="bo", first_name="Bo", last_name="Late", email="bo@example.edu", other_ids={"number": "007"}),
    Student(id="cy_d", first_name="Cy", last_name="Dürer", email="cy@example.edu"),
]


def notebook(mark, function="predict_linear"):
    """Small, and told from others by its mark."""
    cell = {"cell_type": "code", "metadata": {}, "source": f"def {function}(X, w, b):\n    return {mark!r}"}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


class Desk:
    def __init__(self, root):
        self.root, self.course, self._downloads = root, open_course(root), 0

    def enrol(self, students=ROSTER):
        save_roster(self.course, students)
        return self

    def download(self, files, zipped=True):
        """A file's content is bytes, or the mark of a notebook."""
        self._downloads += 1
        path = self.root.parent / f"download {self._downloads}{'.zip' * zipped}"
        contents = {name: each if isinstance(each, bytes) else notebook(each) for name, each in files.items()}
        if zipped:
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in contents.items():
                    archive.writestr(name, content)
        for name, content in {} if zipped else contents.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        return path

    def worksheet(self, text):
        path = self.root.parent / "worksheet.csv"
        path.write_text(text, "utf-8-sig")
        return path

    def collect(self, files=None, name="hw1", **options):
        return collect(
            self.course.assignment(name), self.download(files) if isinstance(files, dict) else files, **options
        )

    def attempts(self, student):
        return Attempts.read(self.course.assignment("hw1"), student).attempts

    def submitted(self):
        """Each notebook's mark, by `student/file`."""
        return {
            f"{folder.parent.name}/{path.relative_to(folder).as_posix()}": mark_of(path.read_bytes())
            for folder in (self.root / "submitted").glob("*/hw1")
            for path in folder.rglob("*.ipynb")
        }

    def files(self):
        tops = (self.root / top for top in (".lingrade", "submitted", "autograded", "feedback"))
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for top in tops
            for path in top.rglob("*")
            if path.is_file() and path.name != "lock"
        }


def mark_of(content):
    return json.loads(content)["cells"][0]["source"].rpartition("return ")[2].strip("'")
