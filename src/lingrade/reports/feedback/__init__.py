"""One self-contained HTML page for each student. `reveal` says how much it may show, and `redact` holds it to that."""
