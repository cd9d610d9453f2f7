"""An autograder for Gradescope.

On the instructor's machine:  bundle, survey, pruning, requirements
In Gradescope's container:  setup.sh, run_autograder, __main__, container, terms, results
"""

from enum import StrEnum


class Visibility(StrEnum):
    """When students see their results. Not Gradescope's "hidden", under which they would still see the total."""

    after_published = "after_published"
    after_due_date = "after_due_date"
    visible = "visible"
