"""What grading an exam adds: pairing a submission with its paper, and scoring numbers and choices."""
