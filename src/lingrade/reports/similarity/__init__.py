"""Pairs of unusually similar submissions, for a person to judge: traits -> work -> matches -> pairs.

Nothing here changes a grade or runs any code. Tools that match runs of tokens, such as copydetect, compare all pairs,
and temporaries or reordered lines break their runs up. So this compares how values are computed, through an index.
"""
