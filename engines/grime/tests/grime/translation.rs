//! The compiler and the decompiler.

use greenroom_grime::format::chunk::{self, Constant, Function};
use greenroom_grime::script::{self, Lines};
use greenroom_grime::tools;
use greenroom_testkit::seeded;
use proptest::prelude::*;

use crate::fixtures::run_lua;

pub const SAMPLE: &str = include_str!("sample.lua");
/// Worked out by hand.
pub const SAMPLE_PRINTS: &str = "-11 32 -3 -9 negative 0.75";

pub fn compiled(source: &str) -> Vec<u8> {
    tools::compile(source.as_bytes(), "t.lua", None, Lines::Dropped)
        .unwrap_or_else(|error| panic!("{error}\n{source}"))
}

/// The instructions, with each constant in place of its slot.
pub fn listing(bytecode: &[u8]) -> Vec<String> {
    fn list(function: &Function) -> Vec<String> {
        let mut lines = vec![format!("{} {}", function.parameters, function.variadic)];
        for step in &function.code {
            match step.op.names_constant().then(|| &function.constants[step.operand as usize]) {
                Some(Constant::Function(inner)) => lines.extend(list(inner)),
                Some(constant) => lines.push(format!("{:?} {constant:?}", step.op)),
                None => lines.push(format!("{:?} {} {}", step.op, step.operand, step.count)),
            }
        }
        lines
    }
    list(&chunk::read(bytecode).unwrap()[0])
}

#[track_caller]
fn assert_comes_back(source: &str) {
    let text = tools::decompile(&compiled(source)).unwrap_or_else(|error| panic!("{error}\n{source}"));
    assert_eq!(listing(&compiled(&text)), listing(&compiled(source)), "{source}\n{text}");
}

#[test]
fn source_and_bytecode_run_alike() {
    assert_eq!([run_lua(SAMPLE), run_lua(compiled(SAMPLE))], [SAMPLE_PRINTS; 2]);
    assert_comes_back(SAMPLE);
}

/// From Lua 3.1-alpha's `lopcodes.h`: the upvalue, the function, then `CLOSURE1` with no operand.
#[test]
fn a_closure_is_made_as_the_engine_expects() {
    let code = [2, 0, 5, 22, 9, 119, 0];
    let bytecode = compiled("local a = 1 local f = function() return %a end");
    let main = &chunk::read(&bytecode).unwrap()[0];
    let written = greenroom_grime::format::opcodes::assemble(&main.code).unwrap();
    assert_eq!([&[main.stack_size - 1, main.parameters], written.as_slice()].concat(), code);
}

#[test]
fn long_tables_and_far_jumps_come_back() {
    let items: String = (0..300).map(|index| format!("'s{index}', ")).collect();
    let fields: String = (0..70).map(|index| format!("k{index} = {index}.5, ")).collect();
    let source =
        format!("while not t do if 1 then t = {{{items}; {fields}}} end end write(t[300], t[65], t.k69)");
    assert_comes_back(&source);
    assert_eq!(run_lua(compiled(&source)), "s299s6469.5");
}

#[test]
fn a_base_keeps_the_change_small() {
    let function = |index: usize| {
        format!("function f{index}(a)\n  print('s{index}', a.x{index})\nend\ng{index} = 'v{index}'\n")
    };
    let source: String = (0..200).map(function).collect();
    let (old, edited) = (compiled(&source), format!("\nfunction added() end extra = 'new'\n{source}"));
    let based =
        |source: &str| tools::compile(source.as_bytes(), "other.lua", Some(&old), Lines::Dropped).unwrap();
    assert_eq!(based(&tools::decompile(&old).unwrap()), old);
    assert_eq!(listing(&based(&edited)), listing(&compiled(&edited)));
    let [small, large] =
        [based(&edited), compiled(&edited)].map(|new| tools::diff(&old, &new).unwrap().len());
    assert!(small < 250 && small + 100 < large, "{small} against {large}");
}

#[test]
fn syntax_errors_name_their_line() {
    for (source, expected) in [
        ("x = 1\nif x then\n", "line 2: expected `end', not the end"),
        ("\n\nx = 'a\n", "line 3: unfinished string"),
        ("for i = 1, 2 do end", "line 1: expected `=', not `i'"),
        (&format!("x = {}1", "(".repeat(9999)), "line 1: blocks or expressions nest too deeply"),
    ] {
        assert_eq!(
            script::compile(source.as_bytes(), "t", Lines::Kept).unwrap_err().to_string(),
            format!("t: {expected}")
        );
    }
}

#[test]
fn a_mark_and_windows_line_ends_change_nothing() {
    assert_eq!(compiled(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))), compiled(SAMPLE));
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec![
        "nil",
        "1",
        "2.5",
        "'s'",
        "g",
        "p",
        "t.x",
        "f()",
        "{}",
        "function(a) return %p, a, %g end",
    ]);
    leaf.prop_map(String::from).prop_recursive(3, 12, 2, |inner| {
        let forms = vec![
            "A + B",
            "(A) - (B)",
            "(A) ^ B",
            "A .. B",
            "A and B",
            "A or (B)",
            "not A < B",
            "- A * B",
            "f(A, B)",
            "t[A]:m(B)",
            "{A; k = B}",
        ];
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn statements() -> impl Strategy<Value = String> {
    let forms = vec![
        "g = E",
        "local p = E",
        "local p, q",
        "local q, p = E",
        "t.x, p, t[g] = E",
        "g, p = p, E",
        "f(E)",
        "do return E end",
        "",
    ];
    let leaf =
        (prop::sample::select(forms), expression()).prop_map(|(form, value)| form.replace('E', &value));
    leaf.prop_recursive(4, 16, 2, |inner| {
        let forms = vec![
            "A B",
            "A B",
            "if E then A end B",
            "if E then A else B end",
            "if g then A elseif E then B end",
            "while E do A end B",
            "repeat A until E B",
            "do A end B",
        ];
        (prop::sample::select(forms), inner.clone(), inner, expression())
            .prop_map(|(form, a, b, value)| form.replace('E', &value).replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_program_decompiles_to_the_same_instructions(body in statements()) {
        assert_comes_back(&format!("function main(p) {body} end"));
    }

    #[test]
    fn damaged_bytecode_never_panics(edits in prop::collection::vec((10usize..600, any::<u8>()), 1..4)) {
        let mut bytecode = compiled(SAMPLE);
        let length = bytecode.len();
        edits.into_iter().for_each(|(at, byte)| bytecode[at % length] = byte);
        _ = tools::decompile(&bytecode);
        _ = tools::run_lua(&bytecode, "t.lua", Default::default(), 1, &mut |_| {});
    }
}
