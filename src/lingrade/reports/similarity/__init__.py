"""Pairs of unusually similar submissions, for a person to judge. Nothing here changes a grade or runs any code."""
