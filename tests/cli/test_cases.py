"""Every program in tests/cases, through the three tools and through mrun alone."""

import re

from tests.support.case import CASES, find_cases, find_scripts, messages_in, needs_peers, run_script
from tests.support.harness import BUILT_FOR, ENGINES, NOT_STARTED, ToolTest, add_test

GROUPS_FOR_EVERY_SLOT_MODE = ("basics", "link", "isa", "pseudo")


class Cases(ToolTest):
    def check(self, case, engine, *slot_flags):
        case.copy_to(self.folder)
        mas_flags = [*slot_flags, *case.words("mas")]
        mrun_flags = [f"--engine={engine}", *case.words("mrun")]
        self.said = ""
        built = self.build(case, mas_flags)
        if built:
            self.expect_run(case, *mrun_flags, "program")
        if case.fails or case.messages:
            self.assertEqual(messages_in(self.said), case.messages)
            self.assertTrue(case.messages, "a case that fails needs its .err")
        if mas_flags:
            return
        if built:
            self.expect_run(case, *mrun_flags, *case.sources)
        else:
            self.expect_message(case, self.mrun(*mrun_flags, *case.sources, status=NOT_STARTED))

    def build(self, case, mas_flags):
        """Returns False if the tool that has to refuse the case did so."""
        objects = [source[:-1] + "o" for source in case.sources]
        steps = [("mas", [*mas_flags, source], target) for source, target in zip(case.sources, objects)]
        for tool, words, target in [*steps, ("mld", objects, "program")]:
            result = self.command(tool, "-o", target, *words, status=(0, 1) if tool == case.fails else 0)
            self.said += result.err
            if result.status:
                self.expect_message(case, result)
                self.assertMissing(target)
                return False
        self.assertNotIn(case.fails, ("mas", "mld"), "the mistake was accepted")
        return True

    def expect_run(self, case, *words):
        arguments = ["--", *case.words("args")] if case.words("args") else []
        result = self.mrun(*words, *arguments, stdin=case.stdin, status=case.status)
        self.said += result.err
        self.expect_message(case, result)
        if case.stdout is not None or not case.fails:
            self.assertEqual(result.stdout, case.stdout)

    def expect_message(self, case, result):
        quoted = []
        for place in case.words("at"):
            self.assertRegex(result.err, re.escape(place) + r"(?!\d)")
            name, _, number = place.partition(":")
            quoted.append(" ".join(self.read(name).splitlines()[int(number) - 1].split()))
        # A word counts only in the tool's own prose: not in a file name, nor in a quoted source line.
        lines = (" ".join(line.split()) for line in result.err.splitlines())
        prose = [line for line in lines if re.search(r"\.\w+:\d", line) or not line.endswith(tuple(quoted))]
        for word in case.words("says"):
            self.assertIn(word, re.sub(r"[\w./-]+\.(s|o|inc)\b", "", "\n".join(prose)))


BEYOND_WINE = {
    "linux_stat": "Wine cannot describe a stream that it has inherited",
    "sandbox_has_limits": "it would measure Wine's memory",
    "debugger_follows_edits": "it needs a pipe",
}


def add_variants(case):
    add_test(Cases, case.name, Cases.check, case, "auto")
    # Wine is slow to start a program, and the variants ask nothing more of the host.
    if case.fails in ("mas", "mld") or BUILT_FOR == "windows":
        return
    for engine in ENGINES:
        add_test(Cases, f"{case.name}/{engine}", Cases.check, case, engine)
        for slots in ("fill", "none") if case.group in GROUPS_FOR_EVERY_SLOT_MODE else ():
            add_test(Cases, f"{case.name}/{engine}/{slots}", Cases.check, case, engine, f"--delay-slots={slots}")


for each in find_cases():
    add_variants(each)
for each in find_scripts():
    if not needs_peers(each) and not (BUILT_FOR == "windows" and each.stem in BEYOND_WINE):
        add_test(Cases, each.relative_to(CASES).with_suffix("").as_posix(), run_script, each)
