"""What is gathered on a wrong answer once its score is settled: a small example, a picture's data, its behaviour."""
