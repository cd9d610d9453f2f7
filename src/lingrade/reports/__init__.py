"""Grades, and what people are told of them. Results are stored raw, so a grade is worked out at each reading.

grades/                  a result with marks, overrides, groups and lateness applied; why a grade is pending
feedback/                the student's page, and how much it may show
class_report/            the instructor's pages; similarity/ finds their pairs
marking/                 the server for `lingrade mark`
pages/                   the templates of all of these
status, history, changes what to do next, how one grade came about, and what a regrade changed
"""
