"""What a student's folder holds: search -> reading -> choice -> folder. `counting` says which work counts.

A new form of file must pass `search._may_be_work` before `reading` sees it. Among a download's loose files, it must
also have an ending that lms/collect/layouts/plain.py takes.
"""
