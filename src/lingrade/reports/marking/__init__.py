"""Marking in a browser: one page, fed by a server on this machine or packed into a file.

sheet      the questions and answers of one assignment, as the page is told of them
views      an answer or a whole notebook as HTML; `saved_outputs` and `clean` make a student's outputs harmless
blind      hiding who is who
alike      putting like answers together
delivery   storing what the page hands in
cases      what needs a person besides marks
server     the server; `desk` has what it does for one assignment
packs      sharing answers out as offline files; `merge` takes their marks back
page/      the page's own script and style
"""
