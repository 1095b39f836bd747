use super::*;
use crate::format::lingo::{Op, VariableKind};

fn code(source: &str) -> Vec<Op> {
    statements(source.as_bytes(), Version::D4, &["g".into()]).unwrap().handlers.remove(0).code
}

fn error(source: &str) -> String {
    script(source.as_bytes(), Version::D4).unwrap_err().to_string()
}

#[test]
fn spellings_of_one_statement_agree() {
    for (one, other) in [
        ("set x to 1 + 2 * 3", "x = 1 + (2 * 3)"),
        ("put 5 into g", "SET G = 5"),
        ("go to frame 2 of movie \"a\"", "go 2, \"a\""),
        ("play movie \"a\"", "play frame 1 of movie \"a\""),
        ("beep (1 + 2) * 3", "beep((1 + 2) * 3)"),
        ("put a11 + B12", "put 1 + 66"),
        ("put 1 + \\\r\n 2 -- sum", "put 1 + 2"),
        ("if g then beep else nothing", "if g then\nbeep\nelse\nnothing\nend if"),
        ("if g then beep\nelse if x then halt", "if g then\nbeep\nelse\nif x then halt\nend if"),
        ("when keyDown then beep 2", "set the keyDownScript to \" beep 2\""),
        ("put item the clickOn of g", "put item (the clickOn) of g"),
        ("put the locH of sprite 1 + 2", "put (the locH of sprite 1) + 2"),
        ("put the abbreviated date", "put the abbr date"),
        ("put 1 = 2 and 3 & 4 < 5", "put (1 = 2) and ((3 & 4) < 5)"),
    ] {
        assert_eq!(code(one), code(other), "{one}");
    }
}

#[test]
fn an_unknown_first_argument_may_be_a_method() {
    let expected = [
        Op::PushSymbol("mNew".into()),
        Op::StatementArguments(1),
        Op::PushVariableName("g".into()),
        Op::CallVariable(VariableKind::Global),
        Op::Return,
    ];
    assert_eq!(code("g(mNew)"), expected);
}

#[test]
fn an_expression_returns_its_callers_variable() {
    let handler = expression(b"x", Version::D4, &[]).unwrap().handlers.remove(0);
    assert_eq!(handler.locals, ["x".into()]);
    assert_eq!(handler.code[..3], [Op::GetLocal(0), Op::StatementArguments(1), Op::Call("return".into())]);
}

#[test]
fn errors_name_their_line() {
    assert_eq!(error("on a\r  set x 1\rend"), "line 2: expected `to` but found a number");
    assert_eq!(error("on a\n\n  exit repeat\nend"), "line 3: this is not inside a `repeat`");
    assert_eq!(error("put \"a"), "line 1: expected a value but found a string with no closing quote");
}

#[test]
fn depth_is_limited_and_length_is_not() {
    for opening in ["(", "[", "- ", "not ", "f(", "the a of "] {
        assert!(error(&format!("put {}", opening.repeat(10_000))).contains("nested more than"));
    }
    assert!(error(&"if 1 then ".repeat(10_000)).contains("nested more than"));
    assert_eq!(code(&format!("put 1{}", " & 1".repeat(50_000))).len(), 100_004);
}
