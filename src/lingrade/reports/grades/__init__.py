"""Each student's grade as it stands. `reader` puts it together; `decide` and `settle` take staff's decisions."""
