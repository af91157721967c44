"""Runs linked machine code on terms. Unless a subclass follows them, addresses must be numbers."""

import functools
import hashlib
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from evidence.proofs import terms
from evidence.proofs.lifter import FLAGS, LONGEST_BLOCK, REGISTERS, Lifter, Memory, Step
from evidence.proofs.terms import Term, Unproved, const

RAM, STACK_TOP, STACK_SIZE = 0x2000_0000, 0x3000_0000, 0x4000
ARRAY_SPACING = 0x1_0000
RETURN = 0x0100_0000
MOST_STEPS = 5_000_000
KEPT = (*(f"r{number}" for number in range(4, 12)), "sp")
NEEDS_ALIGNMENT = ("ldm", "stm", "ldrd", "strd", "push", "pop")
Decide = Callable[[Term], bool]


class Image:
    """The code and constants of an ELF file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            elf = ELFFile(file)
            segment = next(elf.iter_segments("PT_LOAD"))
            self.start: int = segment["p_vaddr"]
            self.content: bytes = segment.data()
            table = elf.get_section_by_name(".symtab")
            assert isinstance(table, SymbolTableSection)
            self.symbols: dict[str, tuple[int, int]] = {
                each.name: (each["st_value"], each["st_size"])
                for each in table.iter_symbols()
                if each["st_info"]["bind"] == "STB_GLOBAL"
            }
        self.digest = hashlib.sha256(self.content + repr(sorted(self.symbols.items())).encode())
        self.blocks: dict[int, list[Step]] = {}

    @functools.cached_property
    def lifter(self) -> Lifter:
        return Lifter()

    def read(self, address: int, size: int) -> bytes:
        if not self.start <= address < self.start + len(self.content):
            raise Unproved(f"{address:#x} is outside the code, its arrays and its stack")
        return self.content[address - self.start :][:size]

    def integer(self, address: int, size: int = 4) -> int:
        return int.from_bytes(self.read(address, size), "little", signed=True)

    def block(self, address: int) -> list[Step]:
        if address not in self.blocks:
            self.blocks[address] = self.lifter.lift(self.read(address, LONGEST_BLOCK), address)
        return self.blocks[address]

    def require_all_run(self, name: str) -> None:
        """Code that no case of a proof reaches, such as a path for aligned arrays, is not proved.

        Only padding is excused, and the branch that hands small degrees to the portable version.
        """
        run = {step.address for block in self.blocks.values() for step in block}
        entries = [at & ~1 for each, (at, _) in self.symbols.items() if each.endswith("_portable")]
        excused = "nop", "nop.w", *(f"b.w #{entry:#x}" for entry in entries)
        start, size = self.symbols[name][0] & ~1, self.symbols[name][1]
        for at, _, *words in self.lifter.decoder.disasm_lite(self.read(start, size), start):
            if at not in run and (text := " ".join(words).strip()) not in excused:
                raise Unproved(f"no case of the proof reaches `{text}`, at {name}+{at - start:#x}")


def _fill(template: Term, known: dict[Term, Term]) -> Term:
    if template.op == "const":
        return template
    found = known.get(template)
    if found is None:
        found = terms.rebuild(template, [_fill(arg, known) for arg in template.args])
        known[template] = found
    return found


def _number(step: Step, address: Term) -> int:
    if address.op != "const":
        raise Unproved(f"an address in `{step.text}` depends on the data")
    return int(address.data)


def no_forks(condition: Term) -> bool:
    raise Unproved("a branch depends on the data")


class Core:
    def __init__(self, memory: Memory, decide: Decide = no_forks) -> None:
        self.memory, self.decide = memory, decide
        # Most flags are never read, so they are worked out only when they are.
        self.state: dict[str, Term | Callable[[], Term]] = {}

    def register(self, name: str) -> Term:
        value = self.state[name]
        return value if isinstance(value, Term) else value()

    def access(self, step: Step, address: int, size: int, stack: int, writes: bool) -> None:
        """Sees each access, with the lower of the stack pointers before and after it."""

    def load(self, step: Step, address: Term, size: int, stack: int) -> Term:
        self.access(step, _number(step, address), size, stack, False)
        return self.memory.load(address.data, size)

    def store(self, step: Step, address: Term, value: Term, stack: int) -> None:
        self.access(step, _number(step, address), value.width // 8, stack, True)
        self.memory.store(address.data, value)

    def execute(self, step: Step) -> int:
        """Returns the address of the next instruction."""
        known = {template: self.register(name) for name, template in step.reads.items()}
        if step.guard:
            guard = _fill(step.guard, known)
            if guard.op != "const" and not (step.loads or step.stores or step.target):
                for name, value in step.writes.items():
                    self.state[name] = terms.ite(guard, _fill(value, known), self.register(name))
                return step.address + step.size
            if not (guard.data if guard.op == "const" else self.decide(guard)):
                return step.address + step.size
        if step.loads or step.stores:
            stack = self.register("sp").data
            if "sp" in step.writes:
                stack = min(stack, _number(step, _fill(step.writes["sp"], known)))
            for place, loaded in step.loads:
                known[loaded] = self.load(step, _fill(place, known), loaded.width // 8, stack)
            for place, value in step.stores:
                self.store(step, _fill(place, known), _fill(value, known), stack)
        for name, value in step.writes.items():
            is_flag = value.width == 1
            self.state[name] = (
                functools.partial(_fill, value, known) if is_flag else _fill(value, known)
            )
        if not step.target:
            return step.address + step.size
        if not (target := _number(step, _fill(step.target, known))) & 1:
            raise Unproved(f"`{step.text}` leaves the Thumb state")
        return target - 1


@dataclass(frozen=True)
class Array:
    address: int
    values: Sequence[Term]
    writable: bool

    @functools.cached_property
    def size(self) -> int:
        return sum(value.width for value in self.values) // 8


class Machine(Core):
    """Holds a call to its arrays and its own stack, and to the procedure call standard."""

    def __init__(self, image: Image, arrays: Sequence[Array], decide: Decide = no_forks) -> None:
        super().__init__(Memory(self._background), decide)
        self.image, self.address = image, RETURN
        self.kept: dict[str, Term] = {}
        self.stand_ins: dict[int, Callable[[], None]] = {}
        self.arrays = {array.address // ARRAY_SPACING: array for array in arrays}
        for array in arrays:
            address = array.address
            for value in array.values:
                self.memory.store(address, value)
                address += value.width // 8

    def _background(self, address: int) -> Term:
        return terms.junk(8) if address >= RAM else const(self.image.integer(address, 1), 8)

    def access(self, step: Step, address: int, size: int, stack: int, writes: bool) -> None:
        if address % 4 and step.text.startswith(NEEDS_ALIGNMENT):
            raise Unproved(f"`{step.text}` is not aligned")
        if array := self.arrays.get(address // ARRAY_SPACING):
            allowed = 0 <= address - array.address <= array.size - size
            allowed &= array.writable or not writes
        elif address < RAM:
            allowed = not writes
        else:
            allowed = max(stack, STACK_TOP - STACK_SIZE) <= address <= STACK_TOP - size
        if not allowed:
            verb = "writes" if writes else "reads"
            raise Unproved(f"`{step.text}` {verb} {address:#x}, which it may not")

    def generalise(self, table: str) -> None:
        """Makes the words of a constant table variables, so that one proof serves every entry."""
        start, size = self.image.symbols[table]
        for offset in range(0, size, 4):
            self.memory.store(start + offset, terms.variable(f"{table}+{offset}", 32))

    def stand_in(self, name: str, effect: Callable[[], None]) -> None:
        """A call of this routine is not run. `effect` changes registers and memory in its place."""
        self.stand_ins[self.image.symbols[name][0] & ~1] = effect

    def clobber(self, kept: Sequence[str] = KEPT) -> None:
        """As a routine that is called may, with all but these registers."""
        for name in {*REGISTERS, *FLAGS} - {*kept}:
            self.state[name] = functools.partial(terms.junk, 1 if name in FLAGS else 32)

    def enter(self, name: str, *arguments: Term | Array | int) -> None:
        """Arguments after the fourth are words on the stack."""
        words = [each.address if isinstance(each, Array) else each for each in arguments]
        values = [const(each) if isinstance(each, int) else each for each in words]
        self.state = {each: terms.junk(1 if each in FLAGS else 32) for each in REGISTERS + FLAGS}
        self.state.update(zip(REGISTERS[:4], values, strict=False))
        stack = STACK_TOP - (len(values[4:]) + 1) // 2 * 8
        for index, value in enumerate(values[4:]):
            self.memory.store(stack + 4 * index, value)
        self.state.update(sp=const(stack), lr=const(RETURN | 1))
        self.kept = {each: self.register(each) for each in KEPT}
        self.address = self.image.symbols[name][0] & ~1

    def run(self, stops: Container[int] = ()) -> None:
        """Goes on until the call returns, or comes to one of these addresses."""
        stack = self.register("sp").data
        for _ in range(MOST_STEPS):
            if self.address in self.stand_ins:
                back = self.register("lr").data - 1
                self.stand_ins[self.address]()
                self.address = back
            else:
                for step in self.image.block(self.address):
                    self.address = self.execute(step)
                    if "sp" in step.writes:
                        stack = self._move_stack(stack)
            if self.address == RETURN:
                if lost := [
                    each for each, old in self.kept.items() if self.register(each) is not old
                ]:
                    raise Unproved(f"it does not keep {', '.join(lost)}")
                return
            if self.address in stops:
                return
        raise Unproved("it does not return")

    def call(self, name: str, *arguments: Term | Array | int) -> Term:
        """Returns r0 and r1, as 64 bits."""
        self.enter(name, *arguments)
        self.run()
        return terms.concat(self.register("r0"), self.register("r1"))

    def _move_stack(self, old: int) -> int:
        """An interrupt may overwrite whatever lies below the stack pointer."""
        new = self.register("sp")
        if new.op != "const" or not STACK_TOP - STACK_SIZE <= new.data <= STACK_TOP:
            raise Unproved("the stack pointer leaves the stack, or depends on the data")
        if new.data % 4:
            raise Unproved("the stack pointer is not aligned")
        for address in range(old, new.data):
            self.memory.pop(address, None)
        return int(new.data)

    def read(self, array: Array) -> list[Term]:
        size = array.values[0].width // 8
        return [self.memory.load(array.address + at, size) for at in range(0, array.size, size)]


def unknowns(
    name: str, count: int, width: int, limits: tuple[int, int] | None = None
) -> list[Term]:
    return [terms.variable(f"{name}[{index}]", width, limits) for index in range(count)]


class Arrays(list[Array]):
    """The arrays of a call. Each is aligned to four bytes but not eight, or else to `align`."""

    def add(self, values: Sequence[Term], *, writable: bool = True, align: int = 4) -> Array:
        self.append(Array(RAM + ARRAY_SPACING * (len(self) + 1) + align, values, writable))
        return self[-1]
