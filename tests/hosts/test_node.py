"""What only the npm package has, or can get wrong."""

from tests.support.guest import call, program
from tests.support.harness import BIN, LIMIT, ToolTest

PACKAGE = BIN.parent / "lib/node_modules/mipskit"
# 160 MB, in WebAssembly's pages.
LITTLE_MEMORY = ("node", "--wasm-max-mem-pages=2560")


class Package(ToolTest):
    def test_a_program_runs_out_of_memory(self):
        self.write("a.s", program(call(9, a0=1 << 29) + "next: sw $v0, ($v0)\n addiu $v0, $v0, 4096\n j next"))
        result = self.command(*LITTLE_MEMORY, BIN / "mrun", "--report=r", "a.s", status=LIMIT)
        self.assertIn("out of memory", self.read_json("r")["message"])
        self.assertNotIn(".js", result.err)

    def test_the_assembler_runs_out_of_memory(self):
        self.write("a.s", ".data\n.fill 200000000, 1, 7\n")
        result = self.command(*LITTLE_MEMORY, BIN / "mas", "a.s", status=1)
        self.assertRegex(result.err, r"\Amas: error: out of memory.*\n\Z")

    def test_there_is_too_little_memory_to_start(self):
        result = self.command("node", "--wasm-max-mem-pages=16", BIN / "mas", "--version", status=1)
        self.assertEqual(result.err, "mas: error: out of memory\n")

    def test_it_carries_the_notices_of_its_libraries(self):
        notices = (PACKAGE / "NOTICES").read_text()
        for name in ("elfutils", "zlib", "jansson", "libpng", "emscripten", "GNU LESSER GENERAL PUBLIC LICENSE"):
            self.assertIn(name, notices)

    def test_its_makefile_fragment_finds_its_tools(self):
        self.write("main.s", program(call(1, a0=7)))
        self.write("Makefile", f"include {PACKAGE}/include/mipskit.mk\n")
        self.assertEqual(self.command("make", "-s", "run", env={"MAKEFLAGS": ""}).out, "7")
