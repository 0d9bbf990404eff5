//! Printing and parsing floats against Rust's, and `std/math` against the C library's and mpmath's.

use std::fmt::{Debug, LowerExp};

use fastrand::Rng;
use moth_tests::Scratch;

use super::losses::is_possible;

const SEEDED_VALUES: usize = 100_000;

/// The driver's answers, one for each question.
fn ask(questions: &[String], flags: &str) -> Vec<String> {
    let scratch = Scratch::with(&["tests/std/drivers/floats.moth"]);
    scratch.write("questions", questions.join("\n"));
    let text = scratch.shell(&format!("moth run {flags} floats.moth < questions")).success();
    let answers: Vec<String> = text.lines().map(String::from).collect();
    assert_eq!(answers.len(), questions.len());
    answers
}

fn expect_answers(cases: Vec<(String, String)>) {
    let (questions, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    for ((question, expected), answer) in questions.iter().zip(expected).zip(ask(&questions, "")) {
        assert_eq!(answer, expected, "{question}");
    }
}

/// Rust's digits, laid out by the language's rule, which goes by the digits and not by the value.
fn shortest(value: impl Debug + LowerExp) -> String {
    let scientific = format!("{value:e}");
    match scientific.split_once('e').map(|(_, exponent)| exponent.parse().unwrap()) {
        Some(-4..16) => format!("{value:?}"),
        _ => scientific,
    }
}

/// Each power of two, with subnormals, infinities and NaN, and its neighbours.
fn edge_bits(fraction_bits: u64, exponent_bits: u64) -> Vec<u64> {
    let powers = (1..1 << exponent_bits).map(|exponent| exponent << fraction_bits);
    let subnormals = (0..fraction_bits).map(|bit| 1 << bit);
    let sign = 1 << (fraction_bits + exponent_bits);
    powers.chain(subnormals).flat_map(|bits| [bits - 1, bits, bits + 1]).chain([sign]).collect()
}

/// Half are any bits at all, and half are short decimals such as people write.
fn seeded_float(rng: &mut Rng) -> f64 {
    if rng.bool() {
        return f64::from_bits(rng.u64(..));
    }
    format!("{}e{}", rng.i64(..) >> rng.u32(..64), rng.i32(-24..8)).parse().unwrap()
}

#[test]
fn shortest_digits_agree_with_rust() {
    let mut rng = Rng::with_seed(1);
    let mut values: Vec<f64> = (0..SEEDED_VALUES).map(|_| seeded_float(&mut rng)).collect();
    values.extend((-324..310).map(|power| format!("1e{power}").parse::<f64>().unwrap()));
    let wide = values.iter().map(|value| value.to_bits()).chain(edge_bits(52, 11));
    let narrow = values.iter().map(|&value| (value as f32).to_bits().into()).chain(edge_bits(23, 8));
    let narrow = narrow.chain((0..20_000).map(|_| rng.u32(..).into()));
    let wide = wide.map(|bits| (format!("show {bits:x}"), shortest(f64::from_bits(bits))));
    let narrow = narrow.map(|bits: u64| (format!("show32 {bits:x}"), shortest(f32::from_bits(bits as u32))));
    expect_answers(wide.chain(narrow).collect());
}

#[test]
fn fixed_digits_agree_with_rust() {
    let mut rng = Rng::with_seed(2);
    let ties = (-400..400).map(|sixteenths| f64::from(sixteenths) / 16.0);
    let edges: Vec<f64> = edge_bits(52, 11).into_iter().map(f64::from_bits).collect();
    let values = (0..5_000).map(|_| seeded_float(&mut rng)).chain(ties).chain(edges.iter().copied().step_by(5));
    let fixed = values.map(|x| (format!("fixed {:x}", x.to_bits()), format!("{x:.0} {x:.1} {x:.3} {x:.20}")));
    let whole = edges.iter().copied().step_by(61).chain([5e-324, f64::MAX, f64::MIN_POSITIVE.next_up()]);
    expect_answers(fixed.chain(whole.map(|x| (format!("whole {:x}", x.to_bits()), format!("{x:.1100}")))).collect());
}

#[test]
fn conversions_of_near_ties_agree_with_rust() {
    let mut cases = Vec::new();
    for (top, precision) in (53..64).flat_map(|top| [(top, 24), (top, 53)]) {
        for offset in [1, 3].map(|halves| halves << (top - precision)).into_iter().flat_map(|n| [n - 1, n, n + 1]) {
            let (unsigned, signed) = ((1u64 << top) + offset, ((1u64 << top) + offset) as i64);
            let (wide, narrow) = ([unsigned as f64, signed as f64], [unsigned as f32, signed as f32]);
            let shown = [shortest(wide[0]), shortest(narrow[0]), shortest(wide[1]), shortest(narrow[1])];
            cases.push((format!("convert {unsigned:x}"), shown.join(" ")));
        }
    }
    expect_answers(cases);
}

/// The exact decimal that lies halfway between a float that is at least 0 and the next.
fn halfway(low: f64, high: f64) -> String {
    let digits = |x: f64| format!("{x:01390.1080}").into_bytes().into_iter().filter(u8::is_ascii_digit);
    let mut result: Vec<u8> = digits(low).zip(digits(high)).map(|(a, b)| 5 * (a - b'0' + b - b'0')).collect();
    let mut carry = 0;
    for digit in result.iter_mut().rev() {
        (*digit, carry) = (b'0' + (*digit + carry) % 10, (*digit + carry) / 10);
    }
    format!("{carry}{}", String::from_utf8(result).unwrap())
}

#[test]
fn parsing_agrees_with_rust() {
    let mut rng = Rng::with_seed(3);
    let mut texts: Vec<String> = (0..SEEDED_VALUES)
        .map(|_| match rng.u8(..3) {
            0 => format!("{:?}", seeded_float(&mut rng)),
            1 => format!("{:.*e}", rng.usize(..25), seeded_float(&mut rng)),
            _ => format!("{}.{}E{:+}", rng.i32(..), rng.u64(..), rng.i32(-345..320)),
        })
        .collect();
    let wide = [0.0, 5e-324, f64::MIN_POSITIVE.next_down(), f64::MIN_POSITIVE, 1.0, 9007199254740992.0, 1e23];
    let wide = wide.into_iter().chain((0..100).map(|_| f64::from_bits(rng.u64(..0x7fe << 52))));
    let mut neighbours: Vec<(f64, f64)> = wide.map(|x| (x, x.next_up())).collect();
    let narrow = (0..100).map(|_| f32::from_bits(rng.u32(..0xfe << 23))).chain([0.0, f32::MIN_POSITIVE]);
    neighbours.extend(narrow.map(|x| (x.into(), x.next_up().into())));
    for (low, high) in neighbours {
        let tie = halfway(low, high);
        let last = tie.rfind(|digit| digit != '0').unwrap();
        let below = format!("{}{}{}", &tie[..last], tie.as_bytes()[last] - b'1', "9".repeat(tie.len() - last - 1));
        texts.extend([format!("{tie}e-1081"), format!("{tie}1e-1082"), format!("{below}e-1081")]);
    }
    let odd_ones = "0 -0 +1 .5 5. . - + e5 1e 1e+ 1.2.3 1_0 0x10 1f --1 inf -Infinity infinit NaN 1e400 1e-400 \
        0e99999999999999999999 1e99999999999999999999 1e-99999999999999999999 1.7976931348623158e308 \
        1.7976931348623159e308 3.4028235e38 3.4028236e38 2.2250738585072011e-308 2.4703282292062328e-324 \
        18446744073709551615 18446744073709550592 9223372036854776833 é";
    texts.extend(odd_ones.split(' ').chain([""]).map(String::from));
    texts.extend([format!("0.{}1e5001", "0".repeat(5000)), format!("{}e-5320", "9".repeat(5000))]);

    let answer = |text: &str| match (text.parse::<f64>(), text.parse::<f32>()) {
        (Ok(wide), Ok(narrow)) => format!("{:x} {:x}", wide.to_bits(), narrow.to_bits()),
        _ => String::new(),
    };
    expect_answers(texts.iter().map(|text| (format!("parse {text}"), answer(text))).collect());
}

/// A name in `std/math`, the C library's function, and the units in the last place by which they may differ.
type Function = (&'static str, fn(f64, f64) -> f64, u64);

const FUNCTIONS: [Function; 19] = [
    ("round", |x, _| x.round(), 0),
    ("remainder", |x, y| x % y, 0),
    ("exp", |x, _| x.exp(), 2),
    ("ln", |x, _| x.ln(), 2),
    ("log2", |x, _| x.log2(), 2),
    ("log10", |x, _| x.log10(), 2),
    ("cbrt", |x, _| x.cbrt(), 2),
    ("pow", f64::powf, 2),
    ("hypot", f64::hypot, 2),
    ("sin", |x, _| x.sin(), 2),
    ("cos", |x, _| x.cos(), 2),
    ("tan", |x, _| x.tan(), 2),
    ("asin", |x, _| x.asin(), 2),
    ("acos", |x, _| x.acos(), 2),
    ("atan", |x, _| x.atan(), 2),
    ("atan2", f64::atan2, 2),
    ("sinh", |x, _| x.sinh(), 3),
    ("cosh", |x, _| x.cosh(), 3),
    ("tanh", |x, _| x.tanh(), 3),
];

#[test]
fn math_is_close_to_the_c_library_and_the_same_at_both_levels() {
    use std::f64::consts::{FRAC_PI_2, PI};
    let mut rng = Rng::with_seed(4);
    let sizes = [0.0, 5e-324, 0.5, 1.0, FRAC_PI_2, 2.0, 3.0, PI, 710.2, 745.0, f64::MAX, f64::INFINITY, f64::NAN];
    let sizes =
        [&sizes[..], &[1e-310, 1e-130, 0.5f64.next_down(), 2.5, 17.0, 2f64.powi(52) + 1.0, 1e19, 1e160]].concat();
    let special: Vec<f64> = sizes.iter().flat_map(|&x| [x, -x]).collect();
    let mut pairs: Vec<(f64, f64)> = special.iter().flat_map(|&x| special.iter().map(move |&y| (x, y))).collect();
    let mut argument = || match rng.u8(..5) {
        0 => f64::from_bits(rng.u64(..)),
        1 => 1.0 + (rng.f64() - 0.5) / 2f64.powi(rng.i32(0..50)),
        2 => f64::from(rng.i32(..) >> rng.u32(8..32)) * FRAC_PI_2 + rng.f64() / 2f64.powi(rng.i32(0..50)),
        _ => (rng.f64() - 0.5) * 2f64.powi(rng.i32(-4..12)),
    };
    pairs.extend((0..1_500).map(|_| (argument(), argument())));

    let cases: Vec<_> = FUNCTIONS.iter().flat_map(|function| pairs.iter().map(move |pair| (function, pair))).collect();
    let questions: Vec<_> =
        cases.iter().map(|((name, ..), (x, y))| format!("{name} {:x} {:x}", x.to_bits(), y.to_bits())).collect();
    let results = |flags| ask(&questions, flags).into_iter().map(|bits| u64::from_str_radix(&bits, 16).unwrap());
    for ((&(name, function, slack), &(x, y)), (bits, plain)) in cases.into_iter().zip(results("").zip(results("-O0"))) {
        let (got, expected) = (f64::from_bits(bits), function(x, y));
        let is_close = bits == plain && bits.abs_diff(expected.to_bits()) <= slack;
        let are_nan = expected.is_nan() && got.is_nan() && f64::from_bits(plain).is_nan();
        assert!(is_close || are_nan, "{name}({x:?}, {y:?}) is {expected:?}, not {got:?}");
    }
}

#[test]
fn math_and_its_tables_agree_with_mpmath() {
    let scratch =
        Scratch::with(&["tests/std/math_reference.py", "tests/std/drivers/floats.moth", "std/math/tables.moth"]);
    if is_possible(&scratch, "python3 -c 'import mpmath'", "the true values of std/math") {
        scratch
            .shell("moth build floats.moth -o driver; python3 math_reference.py tables.moth ./driver 1000 >&2")
            .success();
    }
}
