"""What only the npm package has, or can get wrong."""

import os
import pty
import re
import socket
import subprocess
import termios
import tty

from tests.support.guest import call, program
from tests.support.harness import BIN, LIMIT, NOT_STARTED, SECONDS, ToolTest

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


class Streams(ToolTest):
    def start(self, *words, **streams):
        child = self.enterContext(subprocess.Popen([BIN / "mrun", *words], cwd=self.path("."), **streams))
        self.addCleanup(child.kill)
        return child

    def open_terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def test_a_session_with_gdb_ends_cleanly(self):
        self.write("a.s", program(call(17, a0=7)))
        child = self.start("--gdb=0", "a.s", stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        port = int(re.findall(rb"\d+", child.stderr.readline())[-1])
        with socket.create_connection(("127.0.0.1", port), SECONDS) as gdb:
            gdb.sendall(b"$c#63")
            while gdb.recv(4096):
                pass
        self.assertEqual((child.wait(SECONDS), child.stderr.read()), (7, b""))

    def test_the_time_limit_ends_a_wait_for_a_named_pipe(self):
        self.write("a.s", program(""))
        os.mkfifo(self.path("pipe.s"))
        self.mrun("--timeout=0.5", "pipe.s", status=LIMIT)
        self.mrun("--timeout=0.5", "--trace=pipe.s", "a.s", status=NOT_STARTED)
        self.addCleanup(os.close, os.open(self.path("pipe.s"), os.O_RDWR))  # a silent writer
        self.mrun("--timeout=0.5", "pipe.s", status=LIMIT)

    def test_redirected_input_can_seek_from_where_the_shell_left_it(self):
        lseek, from_position = 4019, 1
        self.write("a.s", program(call(lseek, a0=0, a1=1, a2=from_position) + call(1, a0="$v0")
                                  + call(12) + call(11, a0="$v0")))
        self.write("input", "ab\ncdef")
        result = self.command("sh", "-c", '(read line; "$0" a.s) < input', BIN / "mrun")
        self.assertEqual(result.out, "4d")

    def test_it_leaves_alone_a_terminal_that_another_program_has_set(self):
        self.write("a.s", program(call(1, a0=7) + call(12)))
        ours, theirs = self.open_terminal()
        users_setting = termios.tcgetattr(theirs)
        tty.setraw(theirs)  # as a pager does
        child = self.start("a.s", stdin=subprocess.PIPE, stdout=theirs)
        self.assertEqual(os.read(ours, 1), b"7")
        termios.tcsetattr(theirs, termios.TCSANOW, users_setting)
        child.communicate(b"x", SECONDS)
        self.assertEqual(termios.tcgetattr(theirs), users_setting)

    def test_the_debugger_draws_no_prompt_in_a_file(self):
        self.write("a.s", program(""))
        ours, theirs = self.open_terminal()
        child = self.start("--debug", "a.s", stdin=theirs, stdout=theirs, stderr=subprocess.PIPE)
        os.write(ours, b"print 6 * 7\nquit\n")
        messages = child.communicate(timeout=SECONDS)[1]
        self.assertIn(b"42", messages)
        self.assertNotIn(b"(mrun)", messages)

    def test_the_other_writers_of_its_output_pipe_still_block(self):
        self.write("a.s", program(call(1, a0=7) + call(12)))
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        self.addCleanup(os.close, writing)
        self.start("a.s", stdin=subprocess.PIPE, stdout=writing, stderr=writing)
        self.assertEqual(os.read(reading, 1), b"7")
        self.assertTrue(os.get_blocking(writing))
