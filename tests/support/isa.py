"""The rows of common/isa/isa.def, read through the C preprocessor, and random operands for them."""

import subprocess
from dataclasses import dataclass

from tests.support.harness import ROOT


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    width: int
    role: str


@dataclass(frozen=True)
class Row:
    mnemonic: str
    fields: tuple[Field, ...]
    primitive: str
    flags: str

    def has(self, *kinds):
        return any(field.kind in kinds for field in self.fields)


def expand(file, definition):
    text = subprocess.run(["gcc", "-E", "-P", "-xc", f"-D{definition}", ROOT / "common/isa" / file],
                          stdout=subprocess.PIPE, text=True, check=True).stdout
    return ["".join(row.replace('"', "").split()).split(";") for row in text.split("@")[1:]]


def read_rows():
    fields = {name: Field(name, kind, int(width), role) for name, kind, width, role in
              expand("fields.def", "FIELD(id,name,kind,shift,width,first,role,slot)=@id;kind;width;role")}
    return [Row(mnemonic, tuple(fields[name] for name in names.strip("()").split(",") if fields[name].width),
                primitive, flags) for mnemonic, names, primitive, flags in
            expand("isa.def", "INSN(id,name,bits,operands,primitive,flags,help)=@name;operands;primitive;flags")]


def number(dice, low, high):
    """The ends of a range, and its small values, are where mistakes are."""
    return dice.choice([low, high, 0, dice.randint(0, min(high, 40)), *(dice.randint(low, high) for _ in range(3))])


def random_operand(dice, field, earlier, registers):
    top = (1 << field.width) - 1
    match field.kind:
        case "GPR" | "GPR_TWICE" | "BASE":
            return f"${dice.choice(registers)}"
        case "SINGLE" | "WORD":
            return f"$f{dice.randrange(32)}"
        case "DOUBLE" | "LONG" | "HIGH_HALF":
            return f"$f{dice.randrange(0, 32, 2)}"
        case "FCC":
            return f"$fcc{dice.randrange(8)}"
        case "CONTROL":
            return f"${dice.randrange(32)}"
        case "SIGNED" | "OFFSET":
            return str(number(dice, -32768, 32767))
        case "EXT_SIZE" | "INS_SIZE":
            return str(dice.randint(1, 32 - int(earlier[-1])))
        case "UNSIGNED" | "UPPER":
            return str(number(dice, 0, top))
    raise ValueError(f"no operand given for {field}")


def instruction(dice, row, registers, **given):
    """A line of assembly. `given` fixes operands, by the field's name or kind."""
    operands = []
    for field in row.fields:
        operands.append(given.get(field.name) or given.get(field.kind)
                        or random_operand(dice, field, operands, registers))
    if row.has("BASE"):
        operands[-2:] = [f"{operands[-2]}({operands[-1]})"]
    if row.mnemonic in ("div", "divu"):
        operands.insert(0, "$0")  # without it, GNU as adds checks
    return f"{row.mnemonic} {', '.join(operands)}"
