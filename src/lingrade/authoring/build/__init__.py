"""`lingrade build` for a homework: release/ and solutions/ from source/."""
