"""Fields of one width, against unpack.h; and Decompress and HashToPoint, against the standard."""

from collections.abc import Callable

from evidence.proofs import terms
from evidence.proofs.equality import require_equal, solve
from evidence.proofs.induction import Loop, counting, prove_loop
from evidence.proofs.machine import Arrays, Machine, unknowns
from evidence.proofs.subject import Proof, Subject
from evidence.proofs.terms import Term, below, concat, const, equals, extract, variable, zext
from evidence.proofs.turns import Turn, pointer

Q = 12289
MOST_IN_A_TURN = 8  # samples
BEHIND, AHEAD = 4, 3  # the bytes that a turn may read again, and the coefficients that it may judge


def _require_verdict(result: Term, valid: dict[Term, Term]) -> None:
    """The result is 1 if every field is valid, and otherwise 0.

    The code gathers faults with OR. If its verdict on a | b is its verdict on a and on b, each of
    the words that it gathers can be examined alone.
    """
    gathered = [term for term in terms.ordered([result]) if term.op == "or"][-1]
    a, b = unknowns("gathered", 2, gathered.width)
    (verdict_on_a,) = terms.substitute([result], {gathered: a})
    if terms.variables([verdict_on_a]) != [a]:
        raise terms.Unproved("the verdict does not come from one OR of faults")

    def passes(word: Term) -> Term:
        return extract(terms.substitute([verdict_on_a], {a: word})[0], 0, 1)

    solve(verdict_on_a, terms.zext(passes(a), 32))
    solve(passes(a | b), passes(a) & passes(b))
    true, waiting = terms.const(1, 1), [gathered]
    witnesses: dict[Term, list[Term]] = {field: [] for field in valid}
    while waiting:
        word = waiting.pop()
        if word.op == "or":
            waiting += word.args
            continue
        fields = [each for each in terms.variables([word]) if each in valid]
        solve(passes(word), true, [valid[field] for field in fields])
        for field in fields:
            witnesses[field].append(passes(word))
    for field, verdicts in witnesses.items():
        solve(valid[field], true, verdicts)


def _unpack(
    subject: Subject,
    logn: int,
    width: int,
    extend: Callable[[Term, int], Term],
    is_valid: Callable[[Term], Term],
    *options: int,
) -> None:
    """Eight fields fill `width` bytes, most significant bit first."""
    fields = unknowns("field", 1 << logn, width)
    stream = []
    for start in range(0, len(fields), 8):
        stream += terms.split(concat(*fields[start : start + 8][::-1]), 8)[::-1]
    arrays = Arrays()
    poly = arrays.add([terms.junk(16) for _ in fields])
    source = arrays.add(stream, writable=False, align=1)
    machine = Machine(subject.code, arrays)
    accepted = extract(machine.call(subject.kernel, poly, source, *options, logn), 0, 32)
    for output, field in zip(machine.read(poly), fields, strict=True):
        require_equal([(output, extend(field, 16))])
    _require_verdict(accepted, {field: is_valid(field) for field in fields})


def mod_q(subject: Subject) -> None:
    for logn in subject.logns:
        _unpack(subject, logn, 14, terms.zext, lambda field: terms.below(field, Q))


def signed(subject: Subject) -> None:
    def is_valid(field: Term) -> Term:
        return ~terms.equals(field, 1 << (field.width - 1))

    for logn in subject.logns:
        for width in range(5, 13):
            _unpack(subject, logn, width, terms.sext, is_valid, width)


def sift(subject: Subject) -> None:
    """The loop of HashToPoint (algorithm 3), in place."""
    array, count = pointer("samples", 2), variable("count", 32, (1, 2**31 - 1))

    def facts(done: Term, kept: Term) -> list[Term]:
        return [*counting(done, count), ~below(done, kept)]

    def turn(machine: Turn, done: Term, kept: Term) -> list[Term]:
        source = machine.reads(array, count + count, done + done, 2 * MOST_IN_A_TURN)
        point = machine.writes(array, count + count, kept + kept, 2 * MOST_IN_A_TURN)
        returns = machine.returns()
        samples = [concat(*terms.split(each, 8)[::-1]) for each in source.values(2)]
        accepted = [each for each in samples if machine.decide(below(each, 2**16 // Q * Q))]
        for _ in range(2**16 // Q):
            accepted = [terms.ite(below(each, Q), each, each - Q) for each in accepted]
        machine.require_equal(point.values(2), accepted, "a coefficient may be wrong")
        done, kept = done + len(samples), kept + len(accepted)
        if returns:
            machine.require_equal([done, machine.register("r0")], [count, kept], "it may miscount")
        return [done, kept]

    prove_loop(subject, Loop([array, count], [const(0), const(0)], facts, turn))


def _decompress_one(bits: Term) -> tuple[Term, Term, Term]:
    """The coefficient at the top of these bits, its length, and whether it is well formed."""
    negative, low = terms.sign(bits), extract(bits, bits.width - 8, 7)
    high = terms.node("clz", 16, extract(bits, bits.width - 24, 16))
    magnitude = concat(low, extract(high, 0, 9))
    value = terms.ite(negative, const(0, 16) - magnitude, magnitude)
    is_valid = below(magnitude, 2048) & ~(negative & equals(magnitude, 0))
    return value, zext(high, 32) + 9, is_valid


def compressed(subject: Subject) -> None:
    """Decompress (algorithm 18), at every degree from 4 on."""
    poly, source, length = pointer("poly", 4), pointer("bytes", 1), variable("len", 32)
    logn = variable("logn", 32, (2, 10))
    n = terms.shift("shl", const(1), logn)

    def bytes_of(position: Term) -> Term:
        return terms.shift("lshr", position + 7, 3)

    def facts(done: Term, position: Term) -> list[Term]:
        no_overflow = ~below(terms.shift("shl", done, 5), position)
        in_stream = ~below(length, bytes_of(position))
        return [*counting(done, n), no_overflow, in_stream, ~below(length, 4)]

    def turn(machine: Turn, done: Term, position: Term) -> list[Term]:
        stream = machine.reads(
            source, length, terms.shift("lshr", position, 3) - BEHIND, BEHIND + 10
        )
        output = machine.writes(poly, n + n, done + done, 2 * AHEAD)
        returns = machine.returns()
        bits = concat(*terms.split(stream.memory.load(BEHIND, stream.size - BEHIND), 8)[::-1])
        bits = terms.shift("shl", bits, position & 7)

        values, progress, fine, refused = [], [[done, position]], [const(1, 1)], const(0, 1)
        for _ in range(AHEAD):
            value, size, is_valid = _decompress_one(bits)
            bits, done, position = terms.shift("shl", bits, size), done + 1, position + size
            padding = terms.shift(
                "lshr", terms.split(bits, 8)[-1], extract(position - 1 & 7, 0, 8) + 1
            )
            is_valid &= ~below(length, bytes_of(position)) & (below(done, n) | equals(padding, 0))
            refused |= ~is_valid & ~below(n, done)
            values.append(value)
            progress.append([done, position])
            fine.append(fine[-1] & is_valid)

        result = machine.register("r0")
        if returns and machine.decide(equals(result, 0)):
            machine.require(refused, "it may refuse a valid signature")
            return []
        stored = output.values(2)
        machine.require(fine[len(stored)], "it may accept a malformed coefficient")
        machine.require_equal(stored, values[: len(stored)], "a coefficient may be wrong")
        done, position = progress[len(stored)]
        if returns:
            machine.require_equal([done, result], [n, bytes_of(position)], "it may miscount")
        return [done, position]

    prove_loop(subject, Loop([poly, source, length, logn], [const(0), const(0)], facts, turn))


PROOFS = (
    Proof("falcon_unpack_mod_q_asm", mod_q, quick=True),
    Proof("falcon_unpack_signed_asm", signed),
    Proof("falcon_unpack_compressed_asm", compressed, quick=True),
    Proof("falcon_sift_samples_asm", sift, quick=True),
)
