"""Running a student's code in a confined process, and calling it over a pipe. Only plain data crosses.

A grading worker starts the *zygote*, a fresh interpreter that has never held a test, the reference or the secret. It
imports the libraries once, and forks a confined *child* each time a notebook is loaded. Each process ends with its
parent. The first zygote is `lean`; a second, with the course's `preload`, starts when a notebook needs more.
The *portable* way, for systems other than Linux, starts a new interpreter for each child and confines nothing.

In the worker   launch starts children; process talks to one, and checks its replies; watchdog enforces the limits;
                workspace is to the course's own code what the scratch folder is to a student's
In the zygote   zygote; confine prepares the rules, with readable for files and syscalls for system calls
In the child    child serves requests; namespace holds the notebook's names; libraries notices forbidden packages;
                asking has stubs for code that stays with the grader; resources sets its limits;
                absent, older_numpy, older_pandas and one_process imitate the student's own machine
For an adopted notebook, kernel/ takes the place of child, and may run under another `interpreter`.
On both sides   wire and codec for messages, with tables, figures, plots and parcels; script, what a test does to an
                answer; randomness; settings; scratch, the working folder; account, an unprivileged user
"""
