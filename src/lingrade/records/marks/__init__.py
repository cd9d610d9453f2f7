"""What people gave answers. Nothing is ever changed or deleted, so two people's work is merged by taking both.

entries    a mark, a version of a rubric item, and the logs that hold them
rubric     the items as they now stand, from the configuration and from marking
standing   what an answer's marks come to
"""
