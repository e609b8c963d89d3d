"""A git repository for a test."""

import hashlib
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

IDENTITY = ("-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "protocol.file.allow=always")


@dataclass
class Repository:
    folder: Path

    @classmethod
    def new(cls, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (made := cls(folder)).git("init", "--initial-branch=main")
        return made

    def git(self, *arguments):
        command = ["git", *IDENTITY, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, files):
        """A file whose text is None is removed."""
        for name, text in files.items():
            (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_text(textwrap.dedent(text))

    def commit(self, files, subject="A change", tag=None):
        self.write(files)
        if files:
            self.git("add", "--all", "--", *files)
        self.git("commit", "--allow-empty", "-m", subject)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")

    def state(self):
        """Every file, git's own too, with its time and its contents."""
        files = (each for each in self.folder.rglob("*") if each.is_file() and "outputs" not in each.parts)
        return {each: (each.stat().st_mtime_ns, hashlib.sha256(each.read_bytes()).digest()) for each in files}
