"""Checks std/math against mpmath: its tables against their definitions, and its results on seeded arguments.

usage: math_reference.py TABLES DRIVER COUNT
TABLES is std/math/tables.moth, and DRIVER a build of drivers/floats.moth. Prints each function's worst error in COUNT
arguments, in units in the last place, and fails if that is past its bound.
"""

import math
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

import mpmath
from mpmath import mpf

mpmath.mp.prec = 160
dice = random.Random(1)


def high(value, places=32):
    return mpmath.nint(value * 2**places) / 2**places


def parts(value, places=32):
    return [high(value, places), value - high(value, places)]


def inverse(index):
    middle = 1 + mpf(index) / 64
    ends = max(middle - 1 / 128, 1), min(middle + 1 / 128, 2)
    nearest = round(256 / middle)
    chosen = nearest if all(abs(end * nearest - 256) <= 2 for end in ends) else 2 * round(128 / middle)
    assert all(abs(end * chosen - 256) <= (2 if chosen % 2 else 4) for end in ends)
    return chosen


def asin_polynomial():
    nodes = [(1 + mpmath.cos(mpmath.pi * (index + 0.5) / 13)) / 8 for index in range(13)]
    values = [(mpmath.asin(mpmath.sqrt(z)) / mpmath.sqrt(z) - 1) / z for z in nodes]
    return list(mpmath.lu_solve([[z**power for power in range(13)] for z in nodes], values))


def definitions():
    with mpmath.workprec(1400):
        turns = int(2 ** (19 * 64) / (2 * mpmath.pi))
    powers = [2 ** (mpf(index) / 32) for index in range(32)]
    inverses = [inverse(index) for index in range(65)]
    logarithms = [mpmath.log(mpf(256) / each) for each in inverses]
    angles = [mpmath.atan(index / 16) for index in range(17)]
    return {
        "HALF_PI": parts(mpmath.pi / 2),
        "LN_2": parts(mpmath.log(2)),
        "LOG2_E": parts(1 / mpmath.log(2), 25),
        "LOG10_E": parts(1 / mpmath.log(10), 25),
        "THIRD": parts(mpf(1) / 3, 25),
        "QUARTER_TURN": [*parts(high(mpmath.pi / 2, 52), 25), parts(mpmath.pi / 2, 52)[1]],
        "HALF_PI_BITS": [int(mpmath.nint(mpmath.pi * 2**62))],
        "TURNS_PER_RADIAN": [turns >> 64 * word & 2**64 - 1 for word in reversed(range(20))],
        "POWERS": powers,
        "POWER_ERRORS": [float(f"{float(power / float(power) - 1):.2e}") for power in powers],
        "INVERSES": inverses,
        "LN_HIGH": [parts(each)[0] for each in logarithms],
        "LN_LOW": [parts(each)[1] for each in logarithms],
        "ATAN_HIGH": [parts(each)[0] for each in angles],
        "ATAN_LOW": [parts(each)[1] for each in angles],
        "ASIN": asin_polynomial(),
    }


def check_tables(source):
    defined = definitions()
    for name, text in re.findall(r"const (\w+)[^=]*=([^;]*);", source):
        written = [int(word, 16) if "x" in word else float(word) for word in re.findall(r"-?\d[\w.-]*", text)]
        expected = [value if isinstance(value, int) else float(value) for value in defined.pop(name)]
        assert written == expected, f"{name} should be {expected}"
    assert not defined


def signed(size):
    return dice.choice([size, -size])


def sized(lowest, highest):
    return math.ldexp(dice.uniform(1, 2), dice.randrange(lowest, highest))


def positive():
    return dice.choice([sized(-1074, 1023), sized(-3, 3), 1 + signed(sized(-53, -3)), 1 + signed(sized(-9, -3))])


def exponent():
    small = [signed(sized(-6, 3)), signed(sized(-60, 0))]
    return dice.choice([dice.uniform(-745, 709.7), dice.uniform(-745, -700), *small])


def angle():
    turns = float(round(sized(0, 40)) * mpmath.pi / 2)
    nearest_of_all = math.ldexp(6381956970095103, 797)
    near = [turns, turns + signed(sized(-40, 0)), nearest_of_all]
    return signed(dice.choice([sized(-35, 0), sized(-2, 4), sized(-2, 4), sized(4, 30), sized(0, 1023), *near]))


def above_a_power_of_two():
    """Where a result just below the power has finer places than its argument."""
    places = dice.randrange(1, 26)
    return math.ldexp(1 + dice.random() / 4**places / 3, -places)


def sine():
    return signed(dice.choice([dice.random(), dice.uniform(0.45, 0.55), sized(-60, -1), 1 - sized(-53, -2)]))


def slope():
    return signed(dice.choice([sized(-5, 5), sized(-5, 5), sized(-1074, 1023)]))


def hyperbolic():
    return signed(dice.choice([sized(-3, 2), sized(-40, 5), dice.uniform(0, 710.4), above_a_power_of_two()]))


def power():
    base = positive()
    return base, dice.choice([exponent() / (math.log(base) or 1), dice.uniform(-17, 17), float(dice.randint(-30, 30))])


def point():
    size = dice.choice([1, sized(-1070, 1017)])
    x = signed(sized(-3, 3)) * size
    flat = math.nextafter(above_a_power_of_two() * x, x)
    return dice.choice([(signed(sized(-3, 3)) * size, x), (flat, x), (slope(), slope())])


def single(argument):
    return lambda: (argument(),)


# Each function's true value, its arguments, and the bound on its error.
FUNCTIONS = {
    "exp": (mpmath.exp, single(exponent), 1),
    "ln": (mpmath.log, single(positive), 1),
    "log2": (lambda x: mpmath.log(x, 2), single(positive), 1),
    "log10": (mpmath.log10, single(positive), 1),
    "pow": (mpmath.power, power, 1),
    "cbrt": (mpmath.cbrt, single(positive), 1),
    "hypot": (mpmath.hypot, point, 1),
    "sin": (mpmath.sin, single(angle), 1),
    "cos": (mpmath.cos, single(angle), 1),
    "tan": (mpmath.tan, single(angle), 1.5),
    "asin": (mpmath.asin, single(sine), 1),
    "acos": (mpmath.acos, single(sine), 1),
    "atan": (mpmath.atan, single(slope), 1),
    "atan2": (mpmath.atan2, point, 1),
    "sinh": (mpmath.sinh, single(hyperbolic), 2),
    "cosh": (mpmath.cosh, single(hyperbolic), 2),
    "tanh": (mpmath.tanh, single(hyperbolic), 1.5),
}


def error(got, truth):
    if math.isinf(float(truth)) or not math.isfinite(got):
        return 0 if got == float(truth) else math.inf
    return float(abs(got - truth) / math.ulp(float(truth)))


def worst_error(driver, name, count):
    truth, arguments, _ = FUNCTIONS[name]
    cases = [arguments() for _ in range(count)]
    questions = "".join(f"{name} {struct.pack('>d', c[0]).hex()} {struct.pack('>d', c[-1]).hex()}\n" for c in cases)
    answers = subprocess.run([driver], input=questions, capture_output=True, text=True, check=True).stdout.split()
    results = [struct.unpack(">d", int(answer, 16).to_bytes(8, "big"))[0] for answer in answers]
    return max((error(got, truth(*case)), case) for got, case in zip(results, cases, strict=True))


def main(tables, driver, count):
    check_tables(Path(tables).read_text())
    failed = False
    for name, (*_, bound) in FUNCTIONS.items():
        worst, case = worst_error(driver, name, int(count))
        print(f"{name:6}{worst:.3f} at {case}")
        failed |= worst > bound
    sys.exit(failed)


main(*sys.argv[1:])
