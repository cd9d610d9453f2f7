import gc
import sys
from contextlib import ExitStack, suppress


def main() -> None:
    """It imports only now, as each worker imports the script that calls it."""
    with ExitStack() as stack:
        stack.callback(gc.freeze)  # or Python searches all that is loaded for garbage, several times, as it ends
        if _may_grade_here(sys.argv[1:]):
            from lingrade.grading.spawning import head_start

            with suppress(OSError):  # the command will meet it too, and say so
                stack.enter_context(head_start())
        from lingrade import cli

        cli.main()


def _may_grade_here(words: list[str]) -> bool:
    """A guess, so that a worker loads while the commands do. A wrong one costs only time."""
    return "grade" in words and not any(word.startswith("--scheduler") for word in words)


if __name__ == "__main__":
    main()
