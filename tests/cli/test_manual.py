"""The lessons print what they say they do, and the manual's links lead somewhere."""

import re
import unittest

from tests.support.harness import ROOT, add_test
from tests.support.lesson import LessonTest


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(pages):
    for page in pages:
        for link in re.findall(r"\]\(([^) ]+)\)", re.sub(r"`[^`\n]*`", "", page.read_text())):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                yield page.name, link


class Lessons(LessonTest):
    pass


class Links(unittest.TestCase):
    def test_in_the_checkout(self):
        self.assertEqual(list(broken_links([*ROOT.glob("*.md"), ROOT / "samples/README.md"])), [])


for lesson in sorted(ROOT.glob("docs/learn/[1-5]-*.md")):
    add_test(Lessons, lesson.stem, Lessons.follow, lesson.name)
