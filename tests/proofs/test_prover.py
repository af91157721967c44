"""The prover's own rules hold on random terms, and it passes nothing that it should not."""

import random
import shutil
from pathlib import Path

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import instructions
from evidence.proofs import __main__ as command
from evidence.proofs import crosscheck, equality, lifter, normal, ranges, solver, terms
from evidence.proofs.machine import Arrays, Machine
from evidence.proofs.subject import Proof
from evidence.proofs.terms import Term, Unproved, const, variable
from support.proofs import PROOFS, planted

pytestmark = pytest.mark.slow
LINEAR = ("add", "sub", "not", "umul", "smul", "mul", "extract", "concat", "sext")
EVERY = (*LINEAR, "carry", "eq", "and", "or", "xor", "shl", "lshr", "ashr", "clz", "ite")


def raw(op, width, *args, data=None):
    return Term(op, width, args, data, terms.ones(width))


def program(chance, operations, length=8):
    """Words that no rule has simplified, and inputs for them."""
    inputs = [variable("x", 32), variable("y", 32), variable("z", 32, (-300, 300))]
    words = [*inputs, const(chance.choice([0, 1, 2**31, 0xFF00, -1, 12289, 349497]))]
    for op in chance.choices(operations, k=length):
        a, b, c = (chance.choice(words[-3:] + words) for _ in range(3))
        cut = chance.choice([1, 16, 31, chance.randrange(1, 32)])
        bit, low = raw("extract", 1, c, data=31), raw("extract", cut, a, data=0)
        if op in ("umul", "smul"):
            word = raw("extract", 32, raw(op, 64, a, b), data=chance.choice([0, 16, 32]))
        elif op in ("carry", "eq"):
            flag = raw(op, 1, a, b, bit) if op == "carry" else raw(op, 1, a, b)
            word = raw("concat", 32, flag, const(0, 31))
        elif op == "extract":
            word = raw("concat", 32, raw(op, 32 - cut, a, data=cut), const(0, cut))
        elif op == "concat":
            word = raw(
                op,
                32,
                chance.choice([raw("extract", 32 - cut, b, data=cut), const(0, 32 - cut)]),
                low,
            )
        else:
            special = {"sext": [low], "not": [a], "clz": [a], "ite": [bit, a, b]}
            word = raw(op, 32, *special.get(op, [a, b]))
        words.append(word)
    return words, {each: terms.sample(each, chance) for each in inputs}


def values_of(words, inputs):
    values = terms.evaluate(terms.ordered(words), inputs)
    return [values[word] for word in words]


def test_simplifying_keeps_every_value():
    chance = random.Random(1)
    for _ in range(3000):
        words, inputs = program(chance, EVERY)
        assert values_of(terms.substitute(words, {}), inputs) == values_of(words, inputs)


def test_the_solver_gives_each_operation_its_meaning():
    chance = random.Random(2)
    for _ in range(100):
        words, inputs = program(chance, EVERY)
        differs = ~terms.equals(
            raw("concat", 32 * len(words), *words),
            terms.concat(*map(const, values_of(words, inputs))),
        )
        fixed = [terms.equals(each, value) for each, value in inputs.items()]
        assert solver.example(fixed) == inputs
        assert solver.example([*fixed, differs]) is None


def test_normal_forms_keep_every_value():
    """Gives each atom the value that its name defines, and compares the forms with the terms."""
    chance = random.Random(3)
    for _ in range(1500):
        words, inputs = program(chance, (*LINEAR, "carry", "add", "extract", "ite"))
        words = terms.substitute(words, {})
        normaliser, seen = normal.Normaliser(), {}
        for term in terms.ordered(words):
            seen[term] = normaliser.visit(term, [seen[arg] for arg in term.args])
        forms = [normaliser.unsigned(seen[word]) for word in words]
        atoms = {0: 1}

        def value(pairs, atoms=atoms):
            return sum(atoms[atom] * each for atom, each in pairs)

        for name, form in normaliser.named.items():
            for atom in form.keys() - atoms.keys():
                if isinstance(name, Term):
                    atoms[atom] = (
                        terms.to_signed(inputs[name], 32) if name.data[1] else inputs[name]
                    )
                elif name[0] == "floor":
                    atoms[atom] = value(name[2]) >> name[1]
                else:
                    factors = [value(factor) for factor in name[1]]
                    atoms[atom] = factors[0] * factors[-1]
                assert normaliser.ranges[atom][0] <= atoms[atom] <= normaliser.ranges[atom][1]
        assert [value(form.items()) for form in forms] == values_of(words, inputs)


def test_bits_with_one_normal_form_have_one_value():
    chance, merged = random.Random(4), 0
    for _ in range(300):
        words, _ = program(chance, ("and", "or", "xor", "not", "sext", "add"))
        pairs = [(a, b) for a in words for b in words[words.index(a) + 1 :]]
        for a, b in set(pairs) - set(normal.differing(pairs)):
            merged += 1
            inputs = {each: terms.sample(each, chance) for each in words[:3]}
            assert len(set(values_of([a, b], inputs))) == 1
    assert merged > 100


def test_ranges_and_congruences_hold():
    chance, exact = random.Random(5), 0
    for _ in range(1500):
        words, inputs = program(chance, LINEAR)
        words = terms.substitute(words, {})
        analysis = ranges.Ranges(words)
        named = {x.data[0]: terms.to_signed(v, 32) if x.data[1] else v for x, v in inputs.items()}
        for word, value in zip(words, values_of(words, inputs), strict=True):
            form, value = analysis.signed(word), terms.to_signed(value, 32)
            assert analysis.interval(form)[0] <= value <= analysis.interval(form)[1]
            total = 0
            for monomial, each in analysis.polynomial(form, 12289).items():
                if not set(monomial) <= named.keys():
                    break
                for name in monomial:
                    each *= named[name]
                total += each
            else:
                exact += 1
                assert (total - value) % 12289 == 0
    assert exact > 3000


def test_a_time_out_is_no_pass(monkeypatch):
    monkeypatch.setattr(solver, "SECONDS", 0.05)
    x, y, z = (variable(name, 32) for name in "xyz")
    times = lambda a, b: terms.multiply("mul", a, b)  # noqa: E731
    with pytest.raises(Unproved, match="no answer"):
        equality.solve(times(x ^ y, z) + times(x & y, z + z), times(x + y, z))


def test_an_empty_precondition_is_no_pass():
    x = variable("x", 8)
    with pytest.raises(Unproved, match="no input meets"):
        equality.solve(x, x + 1, [terms.below(x, 3), terms.below(const(5, 8), x)])
    with pytest.raises(Unproved, match="has no value"):
        variable("y", 8, (5, 3))


def test_unicorn_catches_a_wrong_meaning(monkeypatch):
    monkeypatch.setitem(lifter.OPERATIONS, "INT_SBORROW", lambda a, b: const(0, 1))
    monkeypatch.setattr(crosscheck, "_passed", set())
    proof = PROOFS["falcon_soft_from_int_asm"]
    subject = proof.subject("m4")
    proof.check(subject)
    with pytest.raises(Unproved, match="disagree about `subs"):
        crosscheck.crosscheck(subject.code)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"subs (\w+), #8", r"subs \1, #4", "which it may not"),
        (r"movs r4, #1", "mov r9, r1", "depends on the data"),
        (r"pop \{r4, r5, r6, r7\}", "add sp, #16", "does not keep r4"),
        (r"smlald .*", ".fpu vfpv4; vmov s16, r0", "writes s16"),
        (r"smlald .*", "bic lr, lr, #1", "leaves the Thumb state"),
        (r"smlald .*", "sub sp, #2", "stack pointer is not aligned"),
    ],
)
def test_a_kernel_that_strays_is_neither_proved_nor_remembered(
    pattern, replacement, message, monkeypatch, tmp_path
):
    monkeypatch.setattr(command, "PASSED", tmp_path)
    proof = PROOFS["falcon_squared_norm_asm"]
    assert command.prove(proof, "m4").startswith("proved in")
    assert command.prove(proof, "m4") == "proved before"
    records = set(tmp_path.iterdir())
    _, faulty = planted(proof.kernel, instructions(pattern, replacement))
    monkeypatch.setattr(Proof, "subject", lambda *_: faulty)
    with pytest.raises(Unproved, match=message):
        command.prove(proof, "m4")
    assert set(tmp_path.iterdir()) == records


def test_code_that_no_case_reaches_is_not_proved(monkeypatch, tmp_path):
    """A dot product of one term never enters the main loop."""
    monkeypatch.setattr(command, "PASSED", tmp_path)

    def one_term(subject):
        arrays = Arrays()
        a, b = (arrays.add([variable(name, 32)]) for name in "ab")
        Machine(subject.code, arrays).call(subject.kernel, a, b, 1)

    with pytest.raises(Unproved, match="no case of the proof reaches"):
        command.prove(Proof("falcon_dot_product_asm", one_term), "m4")


def test_a_pass_is_filed_under_the_whole_prover_as_it_was_loaded(monkeypatch, tmp_path):
    folder = shutil.copytree(Path(command.__file__).parent, tmp_path / "proofs")
    monkeypatch.setattr(command, "__file__", str(folder / "__main__.py"))
    proof = PROOFS["falcon_soft_div_asm"]
    subject = proof.subject("m4")
    records, seen = command._records(proof, subject), {command._prover()}
    for source in "terms.py", "kernels/newton.py", "kernels/binary64.py":
        with (folder / source).open("a") as file:
            file.write("EDITED = True\n")
        seen.add(command._prover())
    assert len(seen) == 4
    assert command._records(proof, subject) == records
    monkeypatch.setattr(command, "PROVER", command._prover())
    assert command._records(proof, subject) != records
