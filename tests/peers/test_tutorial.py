"""The commands in docs/tutorial.md print what it says they do. It needs the cross compiler."""

import os
import re

from tests.support.harness import BIN, ROOT, ToolTest

PAGE = (ROOT / "docs/tutorial.md").read_text()


class Tutorial(ToolTest):
    def test_each_command_prints_what_is_shown(self):
        for name, contents in re.findall(r"as `(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
            self.write(name, contents)
        session = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL))
        steps = [step.partition("\n") for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]]
        self.assertGreater(len(steps), 5)
        for command, _, shown in steps:
            result = self.command("sh", "-c", f"{command} 2>&1", status=int("error:" in shown),
                                  env={"PATH": f"{BIN}:{os.environ['PATH']}"})
            pattern = r"(?s:.*)".join(re.escape(part) for part in shown.rstrip("\n").split("..."))
            self.assertRegex(f"\n{result.out.expandtabs().rstrip()}\n", rf"\A\n?{pattern}\n?\n?\Z", command)
