"""Reading nbgrader's configuration from the files that it reads. nbgrader itself takes seconds to import."""

import ast
import io
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, JSONFileConfigLoader, LazyConfigValue

from lingrade.errors import UserError


@dataclass
class NbgraderConfig:
    values: Config = field(default_factory=Config)
    failures: list[str] = field(default_factory=list)  # of statements, which were passed over
    sound_code: str = ""  # the rest of the course's own file

    def get(self, sections: str, name: str, default: Any = None) -> Any:
        """From the first of the sections, which are separated by spaces, that has it."""
        for section in sections.split():
            if section in self.values and name in self.values[section]:
                value = self.values[section][name]
                return value.get_value(default) if isinstance(value, LazyConfigValue) else value
        return default


def read_nbgrader_config(root: Path) -> NbgraderConfig:
    """The course's own file comes last."""
    found, usual = NbgraderConfig(), [*map(Path, jupyter_config_path()[::-1])]
    for stem, folders in (("jupyter_config", usual), ("nbgrader_config", [*usual, root])):
        for path in (folder / f"{stem}.{suffix}" for folder in folders for suffix in ("py", "json")):
            try:
                if path.is_file() and path.suffix == ".json":
                    found.values.merge(JSONFileConfigLoader(path.name, str(path.parent)).load_config())
                elif path.is_file():
                    code = _run(path, root, found)
                    found.sound_code = code if path.parent == root else found.sound_code
            except (SyntaxError, ValueError) as error:
                raise UserError(f"{path} could not be read: {error!r}") from None
    return found


def _run(path: Path, root: Path, found: NbgraderConfig) -> str:
    """Statement by statement, since it may import plugins that are installed only where nbgrader is."""
    config, sound = Config(), []
    names: dict[str, Any] = {"c": config, "get_config": lambda: config, "__file__": str(path)}
    names["load_subconfig"] = lambda name, *_: _run(path.parent / name, root, found)
    sys.path.append(str(root))
    is_writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        for statement in ast.parse(path.read_bytes(), str(path)).body:
            try:
                with chdir(root), redirect_stdout(io.StringIO()):
                    exec(compile(ast.Module([statement], []), str(path), "exec"), names)
                sound.append(statement)
            except (Exception, SystemExit) as error:
                found.failures.append(f"{path}, line {statement.lineno}, could not be read: {error!r}")
    finally:
        sys.path.remove(str(root))
        sys.dont_write_bytecode = is_writing
    found.values.merge(config)
    return ast.unparse(ast.Module(sound, []))
