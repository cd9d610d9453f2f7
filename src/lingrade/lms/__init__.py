"""Files to and from other systems: an LMS, nbgrader's exchange, Gradescope and spreadsheets.

roster/           class lists in
collect/          downloads in; collect/layouts/ has a module for each system's download, and says how to add one
export/           grades and feedback out; export/sheets/ fills in each system's grade sheet
gradescope/       an autograder for Gradescope
table, exchange   CSV and xlsx files as rows; where nbgrader's exchange is, and feedback into it
"""
