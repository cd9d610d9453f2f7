"""The two kinds of failure that are nobody's grade."""


class UserError(Exception):
    """Staff can put this right. The command prints the message, without a traceback."""


class GraderFault(Exception):
    """The grader or a suite broke. The submission is "not graded", never zero."""
