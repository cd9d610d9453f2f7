"""The verdicts on a saved notebook, from a new process that runs it from the top as the grader does."""

import faulthandler
import json
import linecache
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

from lingrade.authoring.student_check.cases import in_words
from lingrade.authoring.student_check.examiner import Examiner, Verdict
from lingrade.authoring.student_check.patience import MOST_WAITED, TooSlow, patience
from lingrade.authoring.student_check.sheet import answers_in
from lingrade.authoring.student_check.work import Work
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.exam.answers import without_blank
from lingrade.sandbox.libraries import LibraryWatch
from lingrade.sandbox.namespace import Namespace
from lingrade.sandbox.one_process import run_pools_in_threads

_IMPORT_SECONDS, _SCRATCH_SECONDS = 60, 2
_CRASHED = Verdict("stuck", ["crashes Python, or does not finish and cannot be stopped."])
_ENVIRONMENT = {"MPLBACKEND": "Agg", "LINGRADE_OFFLINE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def fresh_verdicts(work: Work) -> dict[str, Verdict]:
    """Raises OSError if no process can run here."""
    verdicts: dict[str, Verdict] = {}
    fatal: list[str] = []  # statements
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder, request, log = (Path(temporary, name) for name in ("notebook", "request", "log"))
        folder.mkdir()
        # Like the grader, it has only those of the student's files that their code names.
        for name in (name for name in (*work.program.files, *work.sheet["files"]) if (work.folder / name).is_file()):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(work.folder / name, folder / name)
        home = Path(__file__).parents[__name__.count(".")]
        code = f"import sys; sys.path[0] = sys.argv[1]; from {__name__} import serve; serve(*sys.argv[2:])"
        while left := [name for name in answers_in(work.sheet) if name not in verdicts]:
            request.write_text(json.dumps([work.sheet, list(map(astuple, work.cells)), left, verdicts, fatal]))
            log.write_text("")
            done = subprocess.run(
                [sys.executable, "-c", code, home, request, log],
                cwd=folder,
                env=os.environ | _ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
            entries = list(map(json.loads, log.read_text().splitlines()))
            if not entries or entries[-1][0] is None:
                raise OSError(entries[-1][1] if entries else done.stderr.decode(errors="replace")[-1000:])
            verdicts |= {name: Verdict(*verdict) for name, verdict in entries if verdict}
            last, verdict = entries[-1]
            if not verdict and last in left:
                verdicts[last] = _CRASHED
            elif not verdict:
                fatal.append(last)
    return verdicts


def serve(request: str, log: str) -> None:
    """The new process. It logs each answer and statement as it starts on it, so that a crash has a culprit."""
    sheet, cells, names, verdicts, fatal = json.loads(Path(request).read_text())
    work = Work(sheet, [Cell(*cell) for cell in cells], Path.cwd())
    sys.path.insert(0, os.getcwd())
    run_pools_in_threads()
    with open(os.devnull, "w") as nowhere, open(log, "w", buffering=1) as entries:
        os.dup2(nowhere.fileno(), 2)
        try:
            _Run(work, {name: Verdict(*each) for name, each in verdicts.items()}, fatal, entries).examine(names)
        except Exception as error:  # a fault of the check itself
            entries.write(json.dumps([None, in_words(error)]))
    os._exit(0)  # or a thread of the student's could keep it alive


class _Run:
    def __init__(self, work: Work, verdicts: dict[str, Verdict], fatal: list[str], log: Any) -> None:
        self._work, self._verdicts, self._fatal, self._log = work, verdicts, fatal, log
        watch = LibraryWatch(package for it in work.sheet["in_code"].values() for package in it["forbidden"])
        self._examiner = Examiner(work, verdicts, watch)
        self._raised: dict[Statement, str] = {}
        for cell in work.cells:
            file = f"<cell {cell.number}>"
            linecache.cache[file] = (0, None, cell.source.splitlines(True), file)

    def examine(self, names: list[str]) -> None:
        work, program, variables = self._work, self._work.program, self._work.variables
        for name in names:
            if name in program.exercises and (lack := work.lack(name)):
                self._settle(name, Verdict("unwritten", [lack]))
        left = [name for name in names if name not in self._verdicts]
        functions = [name for name in left if name in program.exercises and name not in variables.names]
        needed = variables.for_functions([each for each in program.statements if each in program.needed])
        namespace = self._load(needed if functions else [])
        for name in functions:
            verdict = self._of_function(name, namespace, needed)
            # As in grading, the definition in the answer cell counts too, with its names as they were then.
            own = program.in_answer_cell(name)
            if own and verdict.said and (own != program.binders(name)[-1] or program.later_changes(name, own)):
                statements = program.ending_with(name, own, program.as_defined(name, own))
                again = self._of_function(name, self._load(statements), statements)
                verdict = verdict if again.said else again
            self._settle(name, Verdict(verdict.state, [*verdict.said, *work.doubts(name)]))
        self._examine_variables([name for name in left if name in variables.names])
        for name in (name for name in left if name in work.sheet["typed"]):
            cells = without_blank(name, work.cells)
            statements = Work(work.sheet, cells, work.folder).program.statements if work.typed_fault(name, None) else []
            statements = program.slice([name], statements)
            self._settle(name, self._verdict(name, self._load(statements), None, statements))

    def _of_function(self, name: str, namespace: Namespace, statements: list[Statement]) -> Verdict:
        definition = statements[namespace.chosen[name]] if name in namespace.chosen else None
        return self._verdict(name, namespace, definition, statements)

    def _examine_variables(self, names: list[str]) -> None:
        """Each may be right at any of the moments that the grader looks at."""
        variables, namespace = self._work.variables, self._load([])
        statements = variables.statements if names else []
        best: dict[str, Verdict] = {}
        for number, statement in enumerate(statements):
            self._run(namespace, number, statement, statement in variables.needed)
            if statements[number + 1 : number + 2] and statements[number + 1].cell == statement.cell:
                continue
            for name in (name for name in names if statement.cell in variables.moments(name)):
                if name not in best or best[name].said:
                    best[name] = self._verdict(name, namespace, None, statements[: number + 1])
                if statement.cell == max(variables.moments(name)):
                    self._settle(name, best[name])
            namespace.show_figures(statement.cell)
        for name in (name for name in names if name not in self._verdicts):
            self._settle(name, best.get(name) or self._verdict(name, namespace, None, statements))

    def _verdict(self, name: str, namespace: Namespace, definition: Statement | None, ran: list[Statement]) -> Verdict:
        with self._attempting(name, self._work.sheet["exercise_seconds"]):
            state, said = self._examiner.verdict(name, namespace.copy(), definition, ran)
        work = self._work
        rests_on = (
            work.variables.rests_on(name, True) if name in work.variables.names else work.program.slice([name], ran)
        )
        causes = [each for each in rests_on if each in self._raised]
        if state == "failed" and causes:
            said = [f"rests on {causes[0].place}, which fails. {self._raised[causes[0]]}", *said]
        return Verdict(state, said)

    def _load(self, statements: list[Statement]) -> Namespace:
        namespace = Namespace()
        namespace.exercises = list(self._work.program.exercises.difference(self._work.variables.names))
        for number, statement in enumerate(statements):
            self._run(namespace, number, statement, is_needed=True)
        namespace.restore_tools()
        return namespace

    def _run(self, namespace: Namespace, number: int, statement: Statement, is_needed: bool) -> None:
        seconds = self._work.sheet["exercise_seconds"] if is_needed else _SCRATCH_SECONDS
        seconds = _IMPORT_SECONDS if statement.kind == "import" else seconds
        if statement.source in self._fatal:
            self._raised[statement] = "It crashes Python, or does not finish."
            return
        try:
            with self._attempting(statement.source, seconds), patience(seconds):
                namespace.run(number, statement.source, statement.cell, statement.line, list(statement.binds))
        except TooSlow:
            self._fatal.append(statement.source)
            self._raised[statement] = "It does not finish."
        except BaseException as error:
            self._raised[statement] = in_words(error)

    @contextmanager
    def _attempting(self, what: str, seconds: float) -> Iterator[None]:
        """Ends the process where `patience` cannot stop the code."""
        self._log.write(json.dumps([what, None]) + "\n")
        faulthandler.dump_traceback_later(MOST_WAITED * seconds + 1, exit=True, file=2)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _settle(self, name: str, verdict: Verdict) -> None:
        self._verdicts[name] = verdict
        self._log.write(json.dumps([name, verdict]) + "\n")
