"""Pieces of assembly that the tests of mrun build their programs from."""


def call(number, **registers):
    """A system call. A number is loaded with li, "$reg" is copied, and anything else is a label."""
    def load(name, value):
        verb = "li" if isinstance(value, int) else "move" if value.startswith("$") else "la"
        return f"{verb} ${name}, {value}\n"
    return "".join(load(*each) for each in registers.items()) + f"li $v0, {number}\nsyscall\n"


def show(register):
    """Prints a register in decimal, then a space. Changes $a0 and $v0."""
    return call(1, a0=register) + call(11, a0=32)


EXIT = call(10)


def program(text, data=""):
    """Runs `text` as main and exits. With no data, the first line of `text` is line 1."""
    return f"main: {text}\n{EXIT}" + (f".data\n{data}\n" if data else "")
