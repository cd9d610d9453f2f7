"""All that the process which runs students' code is told about the course."""

from dataclasses import dataclass, field

OUT_OF_MEMORY = 97  # an exit code, since writing a reply needs memory
NEEDS_LIBRARIES = 98  # the exit code with which a lean child asks for a full one

FILES = "reading and writing files outside the scratch folder"
SYSCALLS = "network access, new processes, signals and changes to files' metadata"

# What a kernel says that a cell wanted, besides paths; and the origin of a function that is the student's.
PROGRAMS, NETWORK = "programs", "network"
MODULES = "*.py"  # at the end of a path: the modules and packages of that folder
WRITTEN = "written"


@dataclass(frozen=True)
class Settings:
    preload: list[str]
    forbidden: list[str]
    hidden: list[str]  # folders that must stay unreadable even where they lie among the libraries
    memory_mb: int
    disk_mb: int
    user: int | None = None  # root may name an id, of user and group, for students' code to run under
    handout_imports: list[str] = field(default_factory=list)  # preloaded too, as far as they can be
    lean: bool = False  # with only NumPy and Python's own modules, and no `preload`
    # For an adopted notebook, which runs cell by cell in a `kernel`:
    is_kernel: bool = False
    python: str = ""  # another interpreter than lingrade's
    readable: list[str] = field(default_factory=list)  # files and folders, besides the libraries
    listable: list[str] = field(default_factory=list)  # folders that hold some of those modules
    processes: bool = False  # it may start programs, which are confined as it is
