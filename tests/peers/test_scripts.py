"""The scripts in tests/cases that need the cross compiler."""

from tests.support.case import CASES, find_scripts, needs_peers, run_script
from tests.support.harness import ToolTest, add_test


class Scripts(ToolTest):
    pass


for each in find_scripts():
    if needs_peers(each):
        add_test(Scripts, each.relative_to(CASES).with_suffix("").as_posix(), run_script, each)
