"""Pairs of unusually similar submissions, for a person to judge. Nothing here changes a grade or runs any code."""

from lingrade.similarity.pairs import Similar, similar_pairs

__all__ = ["Similar", "similar_pairs"]
