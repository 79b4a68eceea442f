"""Times commands side by side, and prints the comparisons as tables."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

# A command is run again until it has had this long, so that short ones get many runs.
SECONDS_EACH = 1.0
FEWEST_RUNS, MOST_RUNS = 2, 300


@dataclass
class Figures:
    seconds: float
    megabytes: float
    output: bytes


class Command:
    def __init__(self, *words, stdin=os.devnull):
        self.words = [str(word) for word in words]
        self.stdin = stdin

    def time(self, *wrapper):
        """Runs it once with its output in a file. Returns the seconds taken."""
        words = [*wrapper, *self.words]
        create = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        for name in ("stdout", "stderr"):
            if os.path.exists(name):
                os.remove(name)
        files = [(os.POSIX_SPAWN_OPEN, 0, self.stdin, os.O_RDONLY, 0),
                 (os.POSIX_SPAWN_OPEN, 1, "stdout", create, 0o644),
                 (os.POSIX_SPAWN_OPEN, 2, "stderr", create, 0o644)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(words[0], words, os.environ, file_actions=files), 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{shlex.join(self.words)[:300]} failed:\n{read('stderr').decode(errors='replace')[:2000]}")
        return seconds

    def observe(self):
        """GNU time measures the memory, since a child of Python starts with Python's peak."""
        seconds = self.time("time", "-f", "%M", "-o", "peak")
        return Figures(seconds, int(read("peak")) / 1024, read("stdout"))


def read(name):
    with open(name, "rb") as file:
        return file.read()


def output_of(*words):
    return subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, check=True).stdout


def race(*commands):
    """Runs the commands in turn, several times over, so that a busy spell slows them alike.

    Of a few runs the best counts, and of many the median.
    """
    figures = [command.observe() for command in commands]
    slowest = max(each.seconds for each in figures)
    runs = min(max(int(SECONDS_EACH / slowest), FEWEST_RUNS), MOST_RUNS)
    rounds = [[command.time() for command in commands] for _ in range(runs)]
    for each, times in zip(figures, zip(*rounds)):
        each.seconds = statistics.median(times) if runs > 20 else min(*times, each.seconds)
    return figures


def expect_same(what, ours, theirs):
    if ours != theirs or not ours:
        sys.exit(f"{what}: wrong result: {ours[:60]!r}, where {theirs[:60]!r} was expected")


def heading(title, ours, peer):
    print(f"\n{title}\n{'':34}{ours:>21}{peer:>21}{'ratio':>9}")


def cell(figures):
    return f"{figures.seconds * 1000:9.2f} ms{figures.megabytes:6.1f} MB"


def against(ratio, target):
    return f"{ratio:8.2f}x" + (f"  target {target}x{'' if ratio >= target else ': MISSED'}" if target else "")


def row(name, ours, peer, target=None):
    """Prints how many times as fast we are, and returns it."""
    ratio = peer.seconds / ours.seconds
    print(f"  {name:32}{cell(ours)}{cell(peer)}{against(ratio, target)}", flush=True)
    return ratio


def summary(name, ratio, target=None):
    print(f"  {name:74}{against(ratio, target)}", flush=True)
