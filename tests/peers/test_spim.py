"""Where a case says that SPIM gave its output, SPIM and mrun still print the same."""

from tests.support.case import find_cases
from tests.support.harness import ToolTest, add_test

END_OF_BANNER = b"exceptions.s\n"
END_OF_BARE_BANNER = b"copyright notice.\n"


class BesideSpim(ToolTest):
    def compare(self, case):
        case.copy_to(self.folder)
        # SPIM's own start-up code defines __start, so a program that has one runs without it.
        bare = "__start:" in self.read(case.sources[0])
        spim = self.command("spim", "-noexception" if bare else "-exception", "-file", *case.sources,
                            *case.words("args"), stdin=case.stdin, status=None)
        printed = spim.stdout.partition(END_OF_BARE_BANNER if bare else END_OF_BANNER)[2]
        ours = self.mrun(*case.words("mrun"), *case.sources, "--", *case.words("args"), stdin=case.stdin, status=None)
        self.assertEqual(printed, case.stdout)
        self.assertEqual(ours.stdout, printed)


for each in find_cases():
    if "spim" in each.words("oracle") and len(each.sources) == 1:  # `spim -file` takes one file
        add_test(BesideSpim, each.name, BesideSpim.compare, each)
