"""From submissions to results: run -> pool or cluster/ -> worker -> grader -> judge -> session.

`run` is the main process; all from `worker` on happens in a worker. Once an answer's score is settled, evidence/ looks
for a small example of its failure. exam/ pairs a submission with its paper, and scores numbers and choices.
"""
