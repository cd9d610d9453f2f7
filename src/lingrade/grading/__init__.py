"""From submissions to results: run -> pool -> worker -> judge -> session."""
