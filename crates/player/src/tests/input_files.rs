use greenroom_testkit::seeded;
use proptest::prelude::*;

use crate::{Action, Input, InputFile, Key, Options};

fn parse(text: &str) -> InputFile {
    InputFile::parse(text.as_bytes()).unwrap()
}

#[test]
fn spelling_and_encoding_make_no_difference() {
    let plain = parse("1 move 3 -4\n2 press a\n2 type \"É #1\"\n");
    let typed = "\u{feff}# Title\r\n\r\n 2\tPRESS  A# why\r\n2 Type “É #1” # more\r1 Move 3 -4";
    assert_eq!(parse(typed), plain);
    let wide: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(InputFile::parse(&wide).unwrap(), plain);
    let western = InputFile::parse(b"1 move 3 -4\n2 press a\n2 type \"\xc9 #1\"");
    assert!(western.unwrap_err().cause().starts_with("line 3 is not UTF-8"));
    let expected = [Input::Press(Key::A), Input::Type("É #1".into())].map(Action::Input);
    assert_eq!((plain.at(2).collect::<Vec<_>>(), plain.last_tick()), (expected.to_vec(), 2));
}

#[test]
fn code_keeps_its_symbols_and_strings() {
    let file = parse("5 eval put [#a: \" # \"] # a comment");
    assert_eq!(file.at(5).collect::<Vec<_>>(), [Action::Eval("put [#a: \" # \"]".into())]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("0 press a", "expected a tick, counted from 1, found \"0\""),
        ("1 jump", "expected move, look, stick, press, release, type or eval, found \"jump\""),
        ("1 stick 0 128", "expected Y, a whole number from -127 to 127, found \"128\""),
        ("1 press a b", "expected the end of the line, found \"b\""),
        ("1 press any", "no key is named \"any\""),
        ("1 type \"open", "the text has no closing quote"),
    ];
    for (line, cause) in cases {
        let error = InputFile::parse(format!("# first\r\n{line}").as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), format!("line 2: {cause}"));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_recording_is_read_back(text in "[a#\"\\\\n \t\r\né”]{0,8}", seed: u64) {
        let (start, parameters) = (Some(text.clone()), vec![(text.clone(), text.clone())]);
        let mut file = InputFile::recording(&Options { seed, start, parameters, ..Options::default() });
        file.record(1, &Action::Input(Input::Type(text.clone())));
        file.record(2, &Action::Eval(text));
        file.end_at(9);
        prop_assert_eq!(parse(&file.to_string()), file);
    }
}
