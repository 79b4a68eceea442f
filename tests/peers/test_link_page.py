"""Works the page of `mld --html` in headless Chromium, by the script in link_page.js."""

import html
import json
import re
from pathlib import Path

from tests.support.link import TOTAL, LinkTest, printing, routine

SCRIPT = Path(__file__).with_name("link_page.js").read_text()


class Page(LinkTest):
    def browse(self, scenario):
        """Runs a function of the script in page.html, and returns its result."""
        self.write("test.html", self.read("page.html").replace("</body>", f"<script>{SCRIPT}\nreport({scenario});</script></body>"))
        result = self.command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                              "--window-size=1280,800", f"--user-data-dir={self.path('profile')}", "--dump-dom",
                              self.path("test.html").as_uri(), seconds=120)
        outcome = json.loads(html.unescape(re.search(r'<pre id="outcome">(.*?)</pre>', result.out)[1]))
        self.assertEqual(outcome["errors"], [])
        return outcome["value"]

    def test_stepping_ends_with_the_words_of_the_executable(self):
        program = self.link("--html", "page.html", *self.objects(**TOTAL))
        seen = self.browse("stepThrough")
        phases = [heading.split()[0] for heading in seen["headings"]]
        self.assertEqual(phases, ["3"] + ["Place"] * 5 + ["Resolve"] * 6 + ["Patch"] * 9 + ["Linked"])
        self.assertEqual(len(seen["words"]), (44 + 20 + 24) // 4 + 3)
        for address, word in seen["words"]:
            self.assertEqual(int(word, 16), program.word(int(address, 16)))

    def test_selecting_a_relocation_links_its_parts(self):
        self.link("--html", "page.html", *self.objects(**TOTAL))
        seen = self.browse("selectHighHalf")
        for phrase in ("lw $a0, count", "main.s, line 10", "R_MIPS_HI16 count", "count = 0x10018010", "one more than"):
            self.assertIn(phrase, " ".join(seen["lesson"].split()))
        self.assertEqual((seen["changedBits"], seen["selectedRows"], seen["pins"]), ([12, 1], 2, ["count", "hole"]))

    def test_practice_hides_the_result_and_checks_answers(self):
        # No other instruction may have the answer's bits.
        main = TOTAL["main"].replace("la   $a0, label", "la   $a0, table")
        self.link("--html", "page.html", *self.objects(**{**TOTAL, "main": main}))
        seen = self.browse("practise")
        self.assertNotIn("3c011002", seen["asked"])
        self.assertIn("Add 0x8000", seen["wrong"])
        self.assertNotIn("3c011002", seen["wrong"])
        self.assertIn("Correct", seen["right"])
        self.assertIn("3c011002", seen["right"])

    def test_names_stay_text_even_in_a_failed_link(self):
        markup = "<img src=x onerror=fail()>"
        self.refusal("--html", "page.html", self.assemble(markup, f"main: j missing # </script>{markup}"))
        seen = self.browse("stepThrough")
        self.assertIn(f"Place .text of {markup}.o", seen["headings"][1])
        self.assertEqual((seen["images"], seen["headings"][-1]), (0, "The link failed"))

    def test_two_hundred_files(self):
        sources = {f"f{i}": routine(f"f{i}", f"lw $v0, x{i}\n" * 20 + f"j f{(i + 1) % 200}") + f".data\nx{i}: .word {i}"
                   for i in range(200)}
        self.link("--html", "page.html", *self.objects(main=printing("jal f0"), **sources))
        seen = self.browse("searchLargeLink")
        self.assertIn("f150", seen["heading"])
        self.assertTrue(seen["selectionIsInView"])
        self.assertLess(seen["mostNodes"], 4000)
        self.assertLess(seen["millisecondsPerStep"], 250)
