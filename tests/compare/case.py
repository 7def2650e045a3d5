import shlex
from dataclasses import dataclass, field


@dataclass
class Case:
    name: str
    files: dict = field(default_factory=dict)
    commands: list = field(default_factory=list)
    typed: str = ""

    def add(self, line):
        """Adds a command that writes a folder of its own, and gives that folder's name."""
        folder = f"out-{len(self.commands)}"
        self.commands.append([*shlex.split(line), "--out", folder])
        return folder
