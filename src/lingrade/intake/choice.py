"""Choosing among several files by what they hold. Dates are no guide: copying and zipping change them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from lingrade.intake.cells import Unreadable, Unrelated
from lingrade.intake.handout import Handout, Work
from lingrade.intake.reading import Reading, read_file
from lingrade.intake.search import Candidate
from lingrade.text import code_list, count

_MOST_NAMED = 5


@dataclass(frozen=True)
class _Option:
    file: Candidate
    reading: Reading
    work: Work

    @property
    def sound(self) -> bool:
        return not (self.reading.partial or self.reading.merged)

    @property
    def text(self) -> list[tuple[bool, str]]:
        """Without the outputs and metadata, in which copies of the same work differ."""
        return [(cell.kind == "code", cell.source.strip()) for cell in self.reading.cells if cell.source.strip()]


def choose(files: Sequence[Candidate], usual: Candidate | None, handout: Handout) -> tuple[Candidate, list[str]]:
    """The file to grade, and flags on those passed over. The usual one is graded if it is sound and has an answer."""
    options, causes = [], {}
    for file in files:
        try:
            reading = replace(read_file(file.content, handout), notebook={})
            options.append(_Option(file, reading, handout.work(reading.cells)))
        except Unreadable as error:
            causes[file] = error
    if not options:
        if usual:
            return usual, []  # reading it will name the cause
        raise Unreadable(" ".join([f"`{file.name}`: {cause}" for file, cause in causes.items()][:_MOST_NAMED]))
    chosen = _best(options, usual, handout)
    # Another homework or a helper module is nobody's concern, unless it has the name of the work.
    unread = [
        f"`{file.name}` was not graded. {cause}"
        for file, cause in causes.items()
        if file == usual or not (isinstance(cause, Unrelated) or file.checkpoint)
    ]
    return chosen.file, [*_rivals(chosen, options), *unread][:_MOST_NAMED]


def _best(options: list[_Option], usual: Candidate | None, handout: Handout) -> _Option:
    anything_answered = any(option.work.answered for option in options)
    for option in options:
        if option.file == usual and option.sound and (option.work.answered or not anything_answered):
            return option
    if any(option.sound and option.work.answered and not option.file.checkpoint for option in options):
        options = [option for option in options if not option.file.checkpoint]
    best = [one for one in options if not any(other.work.answered > one.work.answered for other in options)]
    if len({option.work.answered for option in best}) == 1:
        preferences: list[Callable[[_Option], bool]] = [
            lambda option: option.sound,
            lambda option: not option.reading.script,
            lambda option: not any(other.work.exceeds(option.work) for other in best),
            lambda option: not option.file.checkpoint,
            lambda option: option.file.name.rpartition("/")[2].lower() == f"{handout.name}.ipynb".lower(),
        ]
        for preferred in preferences:
            best = [option for option in best if preferred(option)] or best
    if any(option.text != best[0].text for option in best) and anything_answered:
        names = code_list(option.file.name for option in best[:_MOST_NAMED])
        raise Unreadable(f"It is unclear which of {names} to grade: they hold different work. Keep only one.")
    return best[0]


def _rivals(chosen: _Option, options: list[_Option]) -> Iterator[str]:
    for other in options:
        if other.file.checkpoint and other.work.answered <= chosen.work.answered:
            continue
        export = other.reading.script and other.work.code == chosen.work.code
        if other.text != chosen.text and not export:
            yield (
                f"Graded `{chosen.file.name}`, not `{other.file.name}`, which differs. The first answers "
                f"{count(len(chosen.work.answered), 'exercise')}, the second {len(other.work.answered)}."
            )
