"""Files that Canvas, Moodle, Blackboard and Brightspace import as one assignment's grades."""
