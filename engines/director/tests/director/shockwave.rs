//! Versions 5 to 8.5. Values come from the examples of the Lingo dictionary.

use greenroom_core::{ErrorKind, Options, Rgb};
use greenroom_director::format::Movie;
use greenroom_files::{File, Game};
use greenroom_testkit::{corpus, corpus_test};

use crate::dictionary::BLANK;
use crate::playing::Stage;

fn blank(parameters: &[(&str, &str)]) -> Stage {
    let files = [
        ("A.dir".to_owned(), std::fs::read(corpus(BLANK)).unwrap()),
        ("data/words.txt".to_owned(), b"one\r\ntwo".to_vec()),
    ];
    let parameters = parameters.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Stage::open(&Game::from_files(files), Options { parameters, ..Options::default() })
}

#[corpus_test]
fn expressions_have_the_dictionarys_values() {
    let mut stage = blank(&[]);
    for (code, expected) in [
        ("\"fox dog cat elk\".word[2..3]", "dog cat"),
        ("\"red,yellow\".item[2].char[2]", "e"),
        ("\"a b c\".word.count", "3"),
        ("\"a b c\".words.count", "3"),
        ("[#a: [1, 2]].a[2]", "2"),
        ("value(\"3 5\")", "3"),
        ("rgb(\"#FF0080\").blue", "128"),
        ("rgb(255, 0, 128).hexString()", "#FF0080"),
        ("date(1998, 3, 1) - date(1998, 2, 27)", "2"),
        ("date(19980228) + 1", "date( 1998, 3, 1 )"),
        ("bitXor(6, 7) && bitAnd(6, 7) && bitNot(1)", "1 6 -2"),
        ("urlEncode([#name: \"Ken B\"])", "name=Ken+B"),
        ("rect(10, 20, 40, 60).height", "40"),
        ("ilk(sprite(1))", "sprite"),
        ("[0: 5, 2: 7].getProp(symbol(\"2\"))", "7"),
        ("member(\"absent\").memberNum && sprite(1).member.memberNum", "-1 0"),
    ] {
        assert_eq!(stage.eval(code), expected, "{code}");
    }
}

#[corpus_test]
fn dots_change_what_they_name() {
    let mut stage = blank(&[]);
    stage.eval(
        "new(#script).scriptText = \"on edit me, s\" & RETURN & \"s.word[2] = 7\" & RETURN & \"delete s.char[1]\" \
         & RETURN & \"put 0 after s.word[2]\" & RETURN & \"return s\" & RETURN & \"end\"",
    );
    assert_eq!(stage.eval("edit(0, \"xa b c\")"), "a 70 c");
}

#[corpus_test]
fn an_alpha_image_is_drawn_flipped_and_in_the_order_of_loc_z() {
    let mut stage = blank(&[]);
    stage.eval(
        "art = image(20, 10, 32)
         art.fill(rect(0, 0, 10, 10), rgb(255, 0, 0))
         art.fill(rect(10, 0, 20, 10), rgb(0, 0, 255))
         new(#bitmap).image = art
         member(1).regPoint = point(10, 5)
         repeat with i = 1 to 2
           puppetSprite i, TRUE
           sprite(i).member = member(1)
           sprite(i).loc = point(50, 50)
         end repeat
         sprite(1).flipH = TRUE",
    );
    let mut seen = |code: &str| {
        stage.eval(&format!("{code}\nupdateStage"));
        stage.run(2);
        stage.pixel(45, 50)
    };
    assert_eq!(seen("nothing"), Rgb::new(255, 0, 0));
    assert_eq!(seen("sprite(1).locZ = 9"), Rgb::new(0, 0, 255));
    assert_eq!(seen("sprite(1).rotation = 180"), Rgb::new(255, 0, 0));
    assert_eq!(seen("member(1).image.useAlpha = TRUE\nmember(1).image.setAlpha(0)"), Rgb::new(204, 204, 204));
    assert_eq!(stage.eval("mapStageToMember(sprite(2), point(41, 46))"), "point(1, 1)");
}

#[corpus_test]
fn a_timeout_calls_its_handler_until_it_is_forgotten() {
    let mut stage = blank(&[]);
    stage.eval("rings = 0\nnew(#script).scriptText = \"on ring\" & RETURN & \"global rings\" & RETURN & \"rings = rings + 1\"");
    stage.eval("timeout(\"a\").new(500, #ring)");
    stage.run(100);
    stage.eval("timeout(\"a\").forget()");
    stage.run(100);
    assert_eq!(stage.eval("rings"), "3");
}

#[corpus_test]
fn the_network_is_the_games_own_folder() {
    let mut stage = blank(&[("sw1", "x")]);
    assert_eq!(stage.eval("externalParamValue(\"SW1\")"), "x");
    stage.eval("words = getNetText(\"http://example.com/data/words.txt?a=1\")");
    stage.eval("absent = getNetText(\"http://example.com/absent.txt\")");
    stage.run(10);
    assert_eq!(stage.eval("netTextResult(words).line[2] && netError(absent)"), "two 4165");
    stage.eval("setPref \"best\", \"12\"");
    assert_eq!(stage.eval("getPref(\"best\")"), "12");
}

#[corpus_test]
fn a_stream_that_claims_an_absurd_size_is_refused() {
    let mut bytes = std::fs::read(corpus("director/tinymce/sample.dcr")).unwrap();
    let map = bytes.windows(4).position(|tag| tag == b"PMBA" || tag == b"ABMP").unwrap() + 4;
    // After its length and its kind of compression, both of varying length.
    let after = |at: usize| at + bytes[at..].iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
    let size = after(after(map));
    bytes.splice(size..after(size), [0x87, 0xFF, 0xFF, 0xFF, 0x7F]);
    let error = Movie::open(&File::new("a.dcr", bytes)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    assert!(error.to_string().contains("limit"), "{error}");
}
