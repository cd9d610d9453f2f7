"""Files to and from other systems: an LMS, nbgrader's exchange, Gradescope and spreadsheets.

roster/       class lists in
collect/      downloads in; collect/layouts/ has a module for each system's download
export/       grades and feedback out; export/sheets/ fills in each system's grade sheet
gradescope/   an autograder for Gradescope
"""
