"""The programs in tests/cases and their header lines. The format is in cases/README.md."""

import os
import re
import shutil

from tests.support.harness import BIN, ROOT

CASES = ROOT / "tests/cases"


class Case:
    def __init__(self, path):
        self.path = path
        self.name = path.relative_to(CASES).with_suffix("").as_posix()
        self.group = self.name.partition("/")[0]
        others = sorted(p.name for p in path.glob("*.s") if p.name != "main.s")
        self.sources = ["main.s", *others] if path.is_dir() else [path.name]
        self.header = {}
        for line in self.file(self.sources[0]).read_bytes().decode("utf-8-sig", "replace").splitlines():
            if match := re.match(r"#: (\w+) (.*)", line):
                self.header.setdefault(match[1], []).extend(match[2].split())
        self.fails = self.header.get("fails", [None])[0]
        self.stdin = self.beside(".in") or b""
        self.stdout = self.beside(".out")
        *self.messages, status = (self.beside(".err") or b"status 0").decode(errors="replace").splitlines()
        self.status = int(status.removeprefix("status ")) or int((self.words("exit") or [0])[0])

    def file(self, name):
        return (self.path if self.path.is_dir() else self.path.parent) / name

    def beside(self, suffix):
        file = self.path.with_suffix(suffix)
        return file.read_bytes() if file.exists() else None

    def words(self, key):
        return self.header.get(key, [])

    def copy_to(self, folder):
        if self.path.is_dir():
            shutil.copytree(self.path, folder, dirs_exist_ok=True)
        else:
            shutil.copy(self.path, folder)


def messages_in(text):
    """The first line of each error and warning."""
    return [line for line in text.splitlines() if re.match(r"\S+: (error|warning): ", line)]


def find_scripts():
    return sorted(CASES.rglob("*.sh"))


def needs_peers(script):
    return "-linux-gnu-" in script.read_text()


def run_script(test, script):
    """`exits N COMMAND...` requires that status, and leaves the output in `out` and the messages in `said`."""
    prelude = 'exits() { want=$1; shift; got=0; "$@" >out 2>said || got=$?; test "$got: $*" = "$want: $*"; }'
    done = test.command("sh", "-exc", prelude + '; . "$0"', script, status=None,
                        env={"BIN": str(BIN), "PATH": f"{BIN}:{os.environ['PATH']}"})
    said = test.read("said") if test.path("said").exists() else ""
    test.assertEqual(done.status, 0, f"\n{done.err[-1500:]}\n--- said\n{said[:2000]}")


def find_cases(path=CASES):
    if path.suffix == ".s" or (path / "main.s").exists():
        return [Case(path)]
    children = sorted(p for p in path.iterdir() if p.is_dir() or p.suffix == ".s")
    return [case for child in children for case in find_cases(child)]
