"""Runs tests on every core, and ends with one count: python3 -m tests.run [-k WORD] PATH...

A path is a test_*.py file, a folder of them, or a Check program. A skipped test counts as failed.
"""

import argparse
import importlib
import multiprocessing
import os
import subprocess
import sys
import time
import unittest
from pathlib import Path

from tests.support.harness import ROOT

# Workers are forked after this is filled, so that a job can be sent as its index.
jobs = []


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def find_jobs(path):
    if path.is_dir():
        return [job for file in sorted(path.glob("test_*.py")) for job in find_jobs(file)]
    if path.suffix != ".py":
        return [path]
    module = importlib.import_module(".".join(path.resolve().relative_to(ROOT).with_suffix("").parts))
    return list(flatten(unittest.defaultTestLoader.loadTestsFromModule(module)))


def job_name(job):
    return str(job) if isinstance(job, Path) else job.id()


def run_check_program(program):
    done = subprocess.run([program], env={**os.environ, "CK_TAP_LOG_FILE_NAME": "-"}, text=True,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    lines = done.stdout.splitlines()
    failures = [line for line in lines if line.startswith("not ok")]
    if done.returncode and not failures:
        failures = [done.stdout]
    return sum(line.startswith("ok") for line in lines), failures


def run_python_test(test):
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    problems = [text for _, text in result.errors + result.failures]
    problems += [f"skipped: {reason}" for _, reason in result.skipped]
    return (0, ["\n".join(problems[:3])]) if problems else (1, [])


def run_job(index):
    job = jobs[index]
    start = time.monotonic()
    passed, failures = run_check_program(job) if isinstance(job, Path) else run_python_test(job)
    return job_name(job), passed, failures, time.monotonic() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-k", default="", metavar="WORD", help="only tests whose names hold WORD")
    parser.add_argument("-v", action="store_true", help="name each test, with its time")
    options = parser.parse_args()
    jobs.extend(job for path in options.paths for job in find_jobs(path) if options.k in job_name(job))

    passed = failed = 0
    with multiprocessing.get_context("fork").Pool() as pool:
        for name, passes, failures, seconds in pool.imap_unordered(run_job, range(len(jobs))):
            passed += passes
            failed += len(failures)
            for failure in failures:
                print(f"FAIL {name}\n{failure}\n", flush=True)
            if options.v:
                print(f"{seconds:6.2f} s  {name}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
