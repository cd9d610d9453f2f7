"""Running a student's code in a confined process and calling it over a pipe.

Outside, in the grader:  gaps, launch, process, replies, watchdog
Inside, beside the student's code:  zygote, confine, readable, syscalls, child, namespace, libraries
Both:  account, codec, wire, scratch, settings
"""
