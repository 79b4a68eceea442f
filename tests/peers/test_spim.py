"""Where a case says that SPIM gave its output, SPIM and mrun still print the same."""

from tests.case import find_cases
from tests.harness import ToolTest, add_test

END_OF_BANNER = b"exceptions.s\n"


class BesideSpim(ToolTest):
    def compare(self, case):
        case.copy_to(self.folder)
        if len(case.sources) == 1:
            spim = self.command("spim", "-file", *case.sources, *case.words("args"), stdin=case.stdin, status=None)
            printed = spim.stdout.partition(END_OF_BANNER)[2]
        else:
            script = "".join(f'load "{source}"\n' for source in case.sources) + "run\n"
            spim = self.command("spim", stdin=script.encode() + case.stdin, status=None)
            printed = spim.stdout.partition(END_OF_BANNER)[2].replace(b"(spim) ", b"")
        ours = self.mrun(*case.words("mrun"), *case.sources, "--", *case.words("args"), stdin=case.stdin, status=None)
        self.assertEqual(printed, case.stdout)
        self.assertEqual(ours.stdout, printed)


for each in find_cases():
    if "spim" in each.words("oracle"):
        add_test(BesideSpim, each.name, BesideSpim.compare, each)
