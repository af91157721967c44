"""What a Thumb instruction does, as terms over its registers. The semantics are Ghidra's P-code."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import capstone
import pypcode

from evidence.proofs import terms
from evidence.proofs.terms import Term, Unproved, concat, const, extract, sign, variable, zext

REGISTERS = (*(f"r{number}" for number in range(13)), "sp", "lr")
FLAGS = ("NG", "ZR", "CY", "OV", "GE1", "GE2", "GE3", "GE4")
# Ghidra's own registers, and the Q flag. A kernel may write them, but no later step may read them.
SCRATCH = re.compile(r"tmp..|shift_carry|mult_\w+|pc|TB|ISAModeSwitch|Q")
LONGEST_BLOCK = 2 + 4 * 4  # IT and its four instructions


class Memory(dict[int, tuple[Term, int]]):
    """Each byte is a term and a place in it. `background` gives those that were never stored."""

    def __init__(self, background: Callable[[int], Term]) -> None:
        super().__init__()
        self.background = background

    def __missing__(self, address: int) -> tuple[Term, int]:
        return self.setdefault(address, (self.background(address), 0))

    def store(self, address: int, value: Term) -> None:
        for place in range(value.width // 8):
            self[address + place] = value, place

    def load(self, address: int, size: int) -> Term:
        parts, end = [], address + size
        while address < end:
            (value, start), run = self[address], 1
            while address + run < end and self[address + run] == (value, start + run):
                run += 1
            parts.append(extract(value, 8 * start, 8 * run))
            address += run
        return concat(*parts)


@dataclass
class Step:
    """One instruction. Its terms are over `reads`, and over the variables that `loads` fill."""

    address: int
    size: int
    text: str
    guard: Term | None = None  # it does nothing unless this holds
    target: Term | None = None  # with the Thumb bit
    loads: list[tuple[Term, Term]] = field(default_factory=list)  # address, variable
    stores: list[tuple[Term, Term]] = field(default_factory=list)  # address, value
    writes: dict[str, Term] = field(default_factory=dict)
    reads: dict[str, Term] = field(default_factory=dict)


def _bit(x: Term) -> Term:
    return extract(x, 0, 1)


def _product(a: Term, b: Term) -> Term:
    """P-code has no widening product: it extends both operands first."""
    low_a, low_b = extract(a, 0, a.width // 2), extract(b, 0, a.width // 2)
    for op, extend in ("umul", zext), ("smul", terms.sext):
        if a is extend(low_a, a.width) and b is extend(low_b, a.width):
            return terms.multiply(op, low_a, low_b)
    return terms.multiply("mul", a, b)


def _saturate(x: Term, bits: Term) -> Term:
    most = x.like(terms.ones(bits.data))
    return terms.ite(sign(x), x.like(0), terms.ite(terms.below(most, x), most, x))


# Results narrower than their destination are extended with zeros.
OPERATIONS: dict[str, Callable[..., Term]] = {
    "COPY": lambda a: a,
    "INT_ZEXT": lambda a: a,
    "INT_ADD": Term.__add__,
    "INT_SUB": Term.__sub__,
    "INT_AND": Term.__and__,
    "INT_OR": Term.__or__,
    "INT_XOR": Term.__xor__,
    "INT_NEGATE": Term.__invert__,
    "INT_2COMP": lambda a: a.like(0) - a,
    "INT_MULT": _product,
    "INT_LEFT": functools.partial(terms.shift, "shl"),
    "INT_RIGHT": functools.partial(terms.shift, "lshr"),
    "INT_SRIGHT": functools.partial(terms.shift, "ashr"),
    "INT_EQUAL": terms.equals,
    "INT_NOTEQUAL": lambda a, b: ~terms.equals(a, b),
    "INT_LESS": terms.below,
    "INT_LESSEQUAL": lambda a, b: ~terms.below(b, a),
    "INT_SLESS": terms.less,
    "INT_SLESSEQUAL": lambda a, b: ~terms.less(b, a),
    "INT_CARRY": lambda a, b: terms.carry(a, b, const(0, 1)),
    "INT_SCARRY": lambda a, b: sign(~(a ^ b) & (a ^ (a + b))),
    "INT_SBORROW": lambda a, b: sign((a ^ b) & (a ^ (a - b))),
    "BOOL_NEGATE": lambda a: ~_bit(a),
    "BOOL_AND": lambda a, b: _bit(a) & _bit(b),
    "BOOL_OR": lambda a, b: _bit(a) | _bit(b),
    "BOOL_XOR": lambda a, b: _bit(a) ^ _bit(b),
    "LZCOUNT": lambda a: terms.node("clz", a.width, a),
    "UnsignedSaturate": _saturate,
    "UnsignedDoesSaturate": lambda a, b: terms.junk(1),  # the Q flag, which no kernel may read
}


def _before(name: str) -> Term:
    return variable(name, 1 if name in FLAGS else 32)


class _Lifting:
    """Runs the P-code of one instruction. Ghidra's scratch registers last no longer than that."""

    def __init__(self, step: Step, names: dict[int, str]) -> None:
        self.step, self.names = step, names
        self.spaces = {space: Memory(lambda _: terms.junk(8)) for space in ("register", "unique")}
        self.touched: dict[str, int] = {}
        self.comparisons: list[list[Term]] = []
        self.thumb_bit = const(1, 1)

    def space_of(self, place: Any) -> Memory:
        memory = self.spaces[place.space.name]
        for start in (place.offset, place.offset & ~3) if place.space.name == "register" else ():
            if name := self.names.get(start):
                if name not in self.touched:
                    self.touched[name] = start
                    memory.store(start, zext(_before(name), 8 if name in FLAGS else 32))
                break
        return memory

    def load(self, address: Term, size: int) -> Term:
        assert not self.step.stores
        self.step.loads.append((address, variable(f"load{len(self.step.loads)}", 8 * size)))
        return self.step.loads[-1][1]

    def read(self, place: Any) -> Term:
        if place.space.name == "const":
            return const(place.offset, 8 * place.size)
        if place.space.name == "ram":
            return self.load(const(place.offset), place.size)
        return self.space_of(place).load(place.offset, place.size)

    def result(self, kind: str, inputs: list[Any], size: int) -> Term:
        if kind == "LOAD":
            return self.load(self.read(inputs[1]), size)
        args = [self.read(each) for each in inputs]
        if kind == "INT_SEXT":
            return terms.sext(args[0], 8 * size)
        if kind == "SUBPIECE":
            return extract(args[0], 8 * args[1].data, 8 * size)
        if kind in ("INT_CARRY", "INT_LESS"):
            self.comparisons.append(args)
        if kind not in OPERATIONS:
            raise Unproved(f"`{self.step.text}` needs {kind}, which the lifter lacks")
        return zext(OPERATIONS[kind](*args), 8 * size)

    def run(self, op: Any, is_last: bool) -> None:
        step, kind, inputs, output = self.step, op.opcode.name, list(op.inputs), op.output
        if kind == "CALLOTHER":
            kind = inputs.pop(0).getUserDefinedOpName()
        if output is not None:
            name, value = output.getRegisterName(), self.result(kind, inputs, output.size)
            if name and name not in REGISTERS + FLAGS and not SCRATCH.fullmatch(name):
                raise Unproved(f"`{step.text}` writes {name}, which the proofs do not model")
            self.space_of(output).store(output.offset, value)
            self.thumb_bit = _bit(value) if name == "TB" else self.thumb_bit
        elif kind == "STORE":
            step.stores.append((self.read(inputs[1]), self.read(inputs[2])))
        elif kind in ("BRANCHIND", "CALLIND", "RETURN"):
            step.target = self.read(inputs[0])
        elif kind in ("BRANCH", "CALL") and inputs[0].space.name == "ram":
            step.target = const(inputs[0].offset)
        elif kind == "CBRANCH" and inputs[0].space.name == "ram":
            taken = _bit(self.read(inputs[1]))
            if is_last:
                step.target, taken = const(inputs[0].offset), ~taken
            elif inputs[0].offset != step.address + step.size or self.changes() or step.loads:
                raise Unproved(f"`{step.text}` branches in its middle")
            step.guard = step.guard & ~taken if step.guard else ~taken
        elif kind != "setISAMode":
            raise Unproved(f"`{step.text}` needs {kind}, which the lifter lacks")

    def changes(self) -> dict[str, Term]:
        found = {}
        for name, offset in self.touched.items():
            before = _before(name)
            after = self.spaces["register"].load(offset, (before.width + 7) // 8)
            if (after := extract(after, 0, before.width)) is not before:
                found[name] = after
        return found

    def finish(self) -> None:
        step = self.step
        step.writes = self.changes()
        if step.target:
            step.target = concat(self.thumb_bit, extract(step.target, 1, 31))
        if step.text.startswith(("adc", "sbc")) and "CY" in step.writes:
            # Ghidra joins two comparisons. As the carry of one sum, a chain is a wide addition.
            a, b = self.comparisons[-2]
            a, b = (a, b) if step.text.startswith("adc") else (b, ~a)
            step.writes["CY"] = terms.carry(a, b, _before("CY"))
        used = [step.guard, step.target, *step.writes.values()]
        used += [term for pair in step.loads + step.stores for term in pair]
        for each in terms.variables(filter(None, used)):
            name = each.data[0]
            if name in REGISTERS + FLAGS:
                step.reads[name] = each
            elif not name.startswith("load"):
                raise Unproved(f"`{step.text}` reads state that the proofs do not model")


class Lifter:
    """Serves one program only, since Ghidra remembers the conditions of IT blocks by address."""

    def __init__(self) -> None:
        self.ghidra: Any = pypcode.Context("ARM:LE:32:v8T")
        self.names = {self.ghidra.registers[name].offset: name for name in REGISTERS + FLAGS}
        self.decoder = capstone.Cs(
            capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
        )

    def lift(self, code: bytes, address: int) -> list[Step]:
        """The instruction that `code` begins with; and, if that is IT, those that it governs."""
        is_it = code[1] == 0xBF and code[0] & 15
        count = 6 - (code[0] & -code[0]).bit_length() if is_it else 1
        steps = [
            Step(start, size, f"{mnemonic} {operands}".strip())
            for start, size, mnemonic, operands in self.decoder.disasm_lite(code, address, count)
        ]
        if len(steps) != count:
            raise Unproved(f"there is no instruction at {address:#x}")
        groups: list[list[Any]] = []
        for op in self.ghidra.translate(code, address, max_instructions=count).ops:
            if op.opcode.name == "IMARK":
                groups.append([])
            else:
                groups[-1].append(op)
        for step, ops in zip(steps, groups, strict=True):
            lifting = _Lifting(step, self.names)
            for op in ops:
                lifting.run(op, op is ops[-1])
            lifting.finish()
        return steps
