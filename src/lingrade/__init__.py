"""Auto-graded notebook homework.

The public interface is the `lingrade` command, `lingrade.config` and `lingrade.suite`.
Every other module is internal.
"""

# Import nothing here: this file also runs in the process that students' code is forked from.
__version__ = "0.1.0"
