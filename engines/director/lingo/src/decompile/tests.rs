use crate::compile;
use crate::format::Version;
use crate::format::lingo::Op;

fn comes_back(source: &str, version: Version) {
    let decompiled = super::script(&compile::script(source.as_bytes(), version).unwrap());
    assert_eq!(String::from_utf8(decompiled.text).unwrap(), source);
}

#[test]
fn version_4_text_comes_back() {
    comes_back(include_str!("version_4.ls"), Version::D4);
}

#[test]
fn case_and_dots_come_back() {
    comes_back(include_str!("version_7.ls"), Version::D7);
}

#[test]
fn unknown_code_is_listed_and_reported() {
    let mut scripts = compile::script(b"on a\nbeep\nend", Version::D4).unwrap();
    scripts[0].handlers[0].code[1] = Op::Unknown { opcode: 0x3f, operand: 0 };
    let decompiled = super::script(&scripts);
    assert_eq!(decompiled.failures.len(), 1);
    assert!(String::from_utf8(decompiled.text).unwrap().contains("--    0 StatementArguments(0)"));
}
