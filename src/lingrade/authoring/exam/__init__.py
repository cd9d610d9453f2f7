"""`lingrade build` for an exam: dealing, recording and printing the papers."""
