"""The instructor's pages.

A section is a module here that works out its figures, and a template in pages/report/. `write` hands the figures to
pages/report.html, which includes each section's template; or, for the term's page, to pages/term.html.
"""
