//! Lingo of versions 6 to 11.5, typed into empty movies. Values come from the MX 2004 dictionary's examples,
//! or where it says so from a published game that needs them.

use greenroom_core::{Input, Key, Options, Problem, Redraw, Rgb};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::playing::Stage;

pub const BLANK: &str = "director/dice-age/lingoclub-lessons/Day_01/blank.dir";

pub fn stage_of(movie: &str, beside: &[(&str, &[u8])]) -> Stage {
    let movie = std::fs::read(corpus(movie)).unwrap();
    let files = [("A.DIR", &movie[..])].into_iter().chain(beside.iter().copied());
    let game = Game::from_files(files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())));
    Stage::open(&game, Options { start: Some("A.DIR".into()), ..Options::default() })
}

pub fn blank() -> Stage {
    stage_of(BLANK, &[])
}

pub fn add_script(stage: &mut Stage, kind: &str, name: &str, source: &str) {
    let text = source.replace('"', "\" & QUOTE & \"").replace('\n', "\" & RETURN & \"");
    stage.eval(&format!(
        "m = new(#script)\nm.name = \"{name}\"\nm.scriptType = #{kind}\nm.scriptText = \"{text}\""
    ));
}

/// A line with no expected value is a statement.
fn check(stage: &mut Stage, lines: &[(&str, &str)]) {
    for (code, expected) in lines {
        let answer = stage.eval(code);
        assert!(expected.is_empty() || answer == *expected, "{code} gave {answer}, not {expected}");
    }
}

pub fn quietly(stage: &mut Stage, lines: &[(&str, &str)]) {
    check(stage, lines);
    assert_eq!(stage.output.problems, []);
}

#[corpus_test]
fn the_core_objects_have_the_older_terms_and_their_own() {
    quietly(
        &mut blank(),
        &[
            ("_movie.name && _movie.frame && _system.colorDepth", "A.DIR 1 32"),
            ("_player.itemDelimiter = \";\"", ""),
            ("the itemDelimiter", ";"),
            ("_global.score = 7", ""),
            ("score + _global.score", "14"),
            ("_movie.newMember(\"field\").name = \"title\"", ""),
            ("_movie.member[\"title\"].type && _movie.castLib[1].member[\"title\"].name", "field title"),
            ("_movie.castLib.count", "1"),
            ("_sound.channel(2).volume = 100", ""),
            ("_player.sound[2].volume", "100"),
            ("channel(3).makeScriptedSprite(member(\"title\"), point(35, 70))", ""),
            ("channel(3).scripted && _movie.sprite[3].loc", "1 point(35, 70)"),
            ("sprite(3).loc.locH = 5", ""),
            ("channel(3).sprite.loc", "point(5, 70)"),
            ("timeout().new(\"tick\", 50, #ring).name && _movie.timeoutList.count", "tick 1"),
            ("_mouse.mouseDown && _key.shiftDown && _key.keyPressed(\"a\")", "0 0 0"),
        ],
    );
}

#[corpus_test]
fn vectors_and_transforms_give_the_dictionarys_results() {
    quietly(
        &mut blank(),
        &[
            ("vector(1, 0, 0).cross(vector(0, 1, 0))", "vector( 0.0000, 0.0000, 1.0000 )"),
            ("vector(1, 2, 3) * vector(4, 5, 6) && vector(3, 4, 0).length", "32.0000 5.0000"),
            ("vector(1, 0, 0).angleBetween(vector(0, 1, 0))", "90.0000"),
            ("-vector(2, 4, 6) / 4 + vector(1, 1, 1)", "vector( 0.5000, 0.0000, -0.5000 )"),
            ("ilk(vector()) && listP(vector())", "vector 0"),
            // The examples of `preTranslate` and `preRotate`.
            ("t = transform()\nt.rotate(0, 90, 0)\nt.translate(100, 0, 0)", ""),
            ("t.position", "vector( 100.0000, 0.0000, 0.0000 )"),
            ("t.identity()\nt.rotate(0, 90, 0)\nt.preTranslate(100, 0, 0)", ""),
            ("t.position.z && t.rotation.y", "-100.0000 90.0000"),
            ("(t.inverse() * (t * vector(1, 2, 3))).distanceTo(vector(1, 2, 3)) < 0.001", "1"),
            ("t.rotation = vector(10, 20, 30)\nt.scale = vector(2, 2, 2)\nt.position.x = 4", ""),
            ("t.rotation && t.scale.y && t.position.x", "vector( 10.0000, 20.0000, 30.0000 ) 2.0000 4.0000"),
            ("t.identity()\nt.rotate(0, 0, 80)\ntransform().interpolateTo(t, 50)", ""),
            ("transform().interpolate(t, 25).axisAngle", "[vector( 0.0000, 0.0000, 1.0000 ), 20.0000]"),
        ],
    );
}

/// Ben 10, Trick or Treat, Spybot, Alphabet Soup and Habbo each do one of these and go on.
#[corpus_test]
fn what_published_games_lean_on_is_no_error() {
    quietly(
        &mut blank(),
        &[
            ("sprite(1).loc = VOID\nmember(\"nosuch\").text = \"a\"\nnone = VOID", ""),
            ("sprite(40).member.number && member(\"nosuch\").number", "0 -1"),
            ("voidP([1, 2][VOID]) && none.getOne(3) && voidP(none.size)", "1 0 1"),
            ("rgb(\" #000080\").blue", "128"),
            ("m = new(#field)\nm.text = \"why\"\nm.setContentsAfter(\"?\")", ""),
            ("m.text", "why?"),
            ("m = new(#bitmap)\nm.image = image(2, 2, 32)\nm.setPixel(1, 1, rgb(1, 2, 3))", ""),
            ("m.getPixel(1, 1).green", "2"),
        ],
    );
}

#[corpus_test]
fn a_term_that_is_not_built_is_named_and_the_handler_goes_on() {
    let mut stage = blank();
    check(
        &mut stage,
        &[("the noSuchSetting = 1\nx = noSuchXtraFunction()\nreached = 1", ""), ("reached", "1")],
    );
    let named: Vec<_> = stage.output.problems.iter().map(Problem::to_string).collect();
    assert!(
        named.len() == 2 && named[0].contains("noSuchSetting") && named[1].contains("noSuchXtraFunction"),
        "{named:?}"
    );
}

#[corpus_test]
fn a_request_takes_a_few_ticks_and_its_status_is_told() {
    let mut stage = stage_of(BLANK, &[("level.txt", b"abcd")]);
    add_script(
        &mut stage,
        "movie",
        "main",
        "global told\non streamStatus url, state, part, whole\ntold.add([state, part, whole])",
    );
    check(
        &mut stage,
        &[
            (
                "told = []\nfound = getNetText(\"level.txt\")\nlost = getNetText(\"lost.txt\")\ntellStreamStatus(1)",
                "",
            ),
            ("list(netDone(found), netError(found), netTextResult(found))", r#"[0, "", ""]"#),
        ],
    );
    stage.run(10);
    check(
        &mut stage,
        &[
            (
                "list(netDone(found), netError(found), netTextResult(found), netError(lost))",
                r#"[1, "OK", "abcd", 4165]"#,
            ),
            ("told", r#"[["InProgress", 2, 4], ["Complete", 4, 4], ["Error", 0, 0]]"#),
        ],
    );
}

#[corpus_test]
fn the_xml_parser_reads_the_dictionarys_example() {
    let xml = br#"<?xml version="1.0"?><e1> <tagName attr1="val1" attr2="val2"/> <e2>a &amp; b</e2></e1>"#;
    let mut stage = stage_of(BLANK, &[("sample.xml", xml)]);
    add_script(&mut stage, "movie", "main", "global p, seen\non done\nseen = p.child[1].name");
    check(
        &mut stage,
        &[("p = new(xtra \"xmlparser\")\np.parseURL(\"sample.xml\", #done)", ""), ("p.doneParsing()", "0")],
    );
    stage.run(10);
    quietly(
        &mut stage,
        &[
            ("seen && p.doneParsing() && voidP(p.getError()) && p.child[1].child.count", "e1 1 1 2"),
            (
                "p.child[1].child[1].attributeValue[1] && p.child[1].child[1].attributeValue[\"attr2\"]",
                "val1 val2",
            ),
            ("p.child[1].child[2].child[1].text", "a & b"),
            (
                "p.child[1].child[1].makeSubList()",
                r#"["tagName": ["!ATTRIBUTES": ["attr1": "val1", "attr2": "val2"]]]"#,
            ),
            ("voidP(p.parseString(\"<a><b></a>\")) && stringP(p.getError())", "0 1"),
        ],
    );
}

#[corpus_test]
fn an_xml_document_is_utf_8_unless_it_names_another_encoding() {
    let (declared, read) = (b"<?xml version='1.0' encoding='ISO-8859-1'?>", "p.child[1].child[1].text");
    for (xml, asked, answer) in [
        (b"<a>\xC3\xA9</a>".to_vec(), read, "é"),
        (b"\xEF\xBB\xBF<a>\xC3\xA9</a>".to_vec(), read, "é"),
        (b"\xFF\xFE<\0a\0>\0\xE9\0<\0/\0a\0>\0".to_vec(), read, "é"),
        ([&declared[..], b"<a>\xE9</a>"].concat(), read, "é"),
        ([&declared[..], b"<a>\xC3\xA9</a>"].concat(), read, "Ã©"),
        (b"<a>\xE9</a>".to_vec(), "p.getError()", "the document is not UTF-8 text"),
        (b"<?xml version='1.0' encoding='none'?><a/>".to_vec(), "p.getError()", "unknown encoding none"),
    ] {
        let mut stage = stage_of(BLANK, &[("a.xml", &xml)]);
        stage.eval("p = new(xtra \"xmlparser\")\np.parseURL(\"a.xml\")");
        stage.run(10);
        assert_eq!(stage.eval(asked), answer);
    }
}

#[corpus_test]
fn a_multiuser_server_refuses_the_connection() {
    let mut stage = blank();
    add_script(&mut stage, "parent", "net", "global c, got\non hear me\ngot = c.getNetMessage()");
    stage.eval("c = new(xtra \"Multiuser\")\nc.setNetMessageHandler(#hear, script(\"net\"))\ngot = 0");
    check(&mut stage, &[("c.connectToNetServer(\"ann\", \"\", \"host\", 1626, \"game\") && got", "0 0")]);
    stage.run(60);
    quietly(
        &mut stage,
        &[(
            "got.subject && got.errorCode && c.getNumberWaitingNetMessages()",
            "ConnectToNetServer -2147216209 0",
        )],
    );
}

#[corpus_test]
fn byte_arrays_keep_numbers_and_strings_in_either_order() {
    check(
        &mut stage_of("director/web/d115-3d-examples/3D-Examples-D11.5.dir", &[]),
        &[
            (
                "b = byteArray()\nb.writeInt16(258)\nb.endian = #bigEndian\nb.writeInt32(-2)\nb.writeString(\"hi\")",
                "",
            ),
            ("b.toHexString(1, 6) && b.length && b[1]", "02 01 ff ff ff fe 12 2"),
            ("b.compress()\nb.uncompress()\nb.position = 3", ""),
            ("b.readInt32() && b.readString() && b.bytesRemaining", "-2 hi 0"),
        ],
    );
}

#[corpus_test]
fn the_alert_hook_hears_of_errors_and_can_hide_an_alert() {
    let mut stage = blank();
    add_script(
        &mut stage,
        "parent",
        "hook",
        "global heard\non alertHook me, title, text, kind\nheard.add(kind)\nreturn text = \"hide\"",
    );
    stage.eval("heard = []\nthe alertHook = script(\"hook\")\nalert(\"hide\")\nalert(\"show\")\nthe mouseDownScript = \"x = 1 / 0\"");
    stage.engine.step(&[Input::Press(Key::Mouse)], &mut stage.output);
    assert_eq!(
        (&*stage.eval("heard"), &*stage.output.printed),
        ("[#alert, #alert, #script]", "alert: show\n")
    );
}

#[corpus_test]
fn a_members_script_has_the_events_of_the_frame() {
    let mut stage = blank();
    stage.eval("m = new(#field)\nm.scriptText = \"on enterFrame\" & RETURN & \"global seen\" & RETURN & \"seen = the currentSpriteNum\"");
    stage.eval("seen = 0\nchannel(7).makeScriptedSprite(m)");
    stage.run(10);
    assert_eq!(stage.eval("seen"), "7");
}

#[corpus_test]
fn an_animated_gif_shows_each_frame_for_its_time() {
    let mut file = Vec::new();
    let mut encoder = gif::Encoder::new(&mut file, 4, 4, &[255, 0, 0, 0, 0, 255]).unwrap();
    for index in [0, 1] {
        encoder
            .write_frame(&gif::Frame {
                delay: 50,
                ..gif::Frame::from_indexed_pixels(4, 4, [index; 16], None)
            })
            .unwrap();
    }
    drop(encoder);
    let mut stage = stage_of(BLANK, &[("blink.gif", &file)]);
    stage.eval("m = new(#animGif)\nm.fileName = \"blink.gif\"\nchannel(1).makeScriptedSprite(m, point(9, 9))\nupdateStage");
    let colours = [15, 30, 30].map(|ticks| {
        stage.run(ticks);
        <[u8; 3]>::from(stage.pixel(9, 9))
    });
    assert_eq!(colours, [[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
}

fn counting_movie() -> Vec<u8> {
    let mut movie = greenroom_director::tools::MovieBuilder::new(20, 20);
    let square = movie.rectangle("", 10, 10, true);
    let click = movie.script(
        "",
        greenroom_director::format::ScriptType::Score,
        "on mouseUp\nglobal clicks\nset clicks = clicks + 1",
    );
    let cell = greenroom_director::format::Cell { script: click.ok(), ..movie.cell(square, 0, 0) };
    movie.sprite(1, 1..=2, cell);
    movie.frame_script(2, "on exitFrame\nglobal turns\nset turns = turns + 1\ngo the frame").unwrap();
    movie.finish().unwrap()
}

fn click(stage: &mut Stage, x: i32, y: i32) {
    stage.engine.step(
        &[Input::Move { x, y }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)],
        &mut stage.output,
    );
}

#[corpus_test]
fn a_linked_movie_runs_its_scripts_and_takes_clicks_until_its_sprite_goes() {
    let mut stage = stage_of(BLANK, &[("inner.dir", &counting_movie())]);
    stage.eval("clicks = 0\nm = new(#movie)\nm.fileName = \"inner.dir\"\nchannel(1).makeScriptedSprite(m, point(50, 50))");
    stage.run(30);
    [44, 56].into_iter().for_each(|at| click(&mut stage, at, at));
    assert_eq!([stage.pixel(44, 44), stage.pixel(56, 56)], [Rgb::BLACK, stage.pixel(99, 99)]);
    quietly(&mut stage, &[("clicks && (turns > 2) && sprite(1).movie.frame", "1 1 2")]);
    stage.eval("channel(1).removeScriptedSprite()\nturns = 0");
    stage.run(30);
    assert_eq!(stage.eval("turns"), "0");
}

#[corpus_test]
fn a_linked_movie_is_scaled_or_cropped_to_its_sprite() {
    let mut stage = stage_of(BLANK, &[("inner.dir", &counting_movie())]);
    stage
        .eval("m = new(#movie)\nm.fileName = \"inner.dir\"\nchannel(1).makeScriptedSprite(m, point(50, 50))");
    // The movie is black from 0 to 10, of 20.
    for (right, crop, centre, black) in
        [(70, 0, 0, 30..50), (70, 1, 0, 30..40), (70, 1, 1, 40..50), (36, 1, 0, 30..36)]
    {
        stage.eval(&format!(
            "sprite(1).rect = rect(30, 40, {right}, 60)\nm.crop = {crop}\nm.center = {centre}"
        ));
        stage.run(30);
        assert_eq!(
            Vec::from_iter((0..99).filter(|&x| stage.pixel(x, 45) == Rgb::BLACK)),
            Vec::from_iter(black)
        );
    }
}

#[corpus_test]
fn a_window_is_scaled_by_its_draw_rect_and_a_modal_one_keeps_the_mouse() {
    let mut stage = stage_of(BLANK, &[("inner.dir", &counting_movie())]);
    stage.eval(
        "clicks = 0\nthe mouseDownScript = \"downs = downs + 1\"\ndowns = 0\nw = window().new(\"inner\")",
    );
    stage.eval("w.rect = rect(0, 0, 40, 40).offset(the stageLeft, the stageTop)\nw.drawRect = rect(0, 0, 40, 40)\nw.modal = 1\nw.open()");
    stage.run(30);
    [18, 90].into_iter().for_each(|at| click(&mut stage, at, at));
    assert_eq!(stage.engine.draw(Redraw::Changed, &mut stage.output).get(18, 18).map(|it| it.r), Some(0));
    quietly(&mut stage, &[("clicks && downs && w.movie.frame && w.movie.marker(0)", "1 1 2 0")]);
}

#[corpus_test]
fn endless_loops_that_make_members_or_images_are_stopped() {
    for body in [
        "new(#bitmap)",
        "duplicate(member 1)",
        "kept.add(image(1000, 1000, 32))",
        "new(#bitmap).image = image(1000, 1000, 32)",
    ] {
        let mut stage = blank();
        let endless = format!("kept = []\nnew(#field)\nrepeat while 1\n{body}\nend repeat");
        let mut stopped = stage.engine.eval(&endless, &mut stage.output).is_err();
        for _ in 0..600 {
            stopped |= !stage.output.problems.is_empty();
            stage.run(u32::from(!stopped));
        }
        assert!(stopped, "{body}");
    }
}

#[corpus_test]
fn show_props_lists_the_rows_of_a_receiver_with_their_values() {
    let mut stage = blank();
    stage.eval("sprite(2).locH = 31\nsprite(2).showProps()");
    assert!(
        stage.output.printed.contains("locH: 31\n")
            && stage.output.printed.contains("tweened: 1 (no effect)\n")
    );
}

#[corpus_test]
fn letter_spacing_kerning_and_tab_stops_move_letters() {
    // At 100 points Arial's H is 72 pixels wide and its A 67, and V is kerned 7 towards A.
    let at = |position: &str| format!("charPosToLoc(m, {position}).locH");
    quietly(
        &mut blank(),
        &[
            ("m = new(#text)\nm.width = 900\nm.text = \"AVHH\"\nm.fontSize = 100", ""),
            (&at("2"), "60"),
            ("m.kerning = FALSE", ""),
            (&at("2"), "67"),
            ("m.charSpacing = 5", ""),
            (&at("2"), "72"),
            ("m.charSpacing = 0\nm.text = \"H\" & TAB & \"H\" & TAB & \"HH\"", ""),
            ("m.tabs = [[#position: 200], [#type: #right, #position: 600]]", ""),
            (&format!("m.tabCount && {} && {}", at("3"), at("5")), "2 200 456"),
            ("m.tabs[2]", "[#type: #right, #position: 600]"),
        ],
    );
}

#[corpus_test]
fn a_link_is_set_listed_and_clicked() {
    let mut stage = blank();
    add_script(&mut stage, "movie", "links", "on hyperlinkClicked me, data, range\nput data && range");
    quietly(
        &mut stage,
        &[
            (
                "m = new(#text)\nm.text = \"go to town\"\nm.word[1].hyperlink = \"away\"\nm.word[3].hyperlink = \"x\"",
                "",
            ),
            (
                "m.hyperlinks && m.char[2].hyperlink && m.char[8].hyperlinkRange",
                "[[1, 2], [7, 10]] away [7, 10]",
            ),
            ("m.char[8].hyperlinkState = #visited\nm.char[9..10].hyperlink = EMPTY", ""),
            ("m.hyperlinks && m.word[1].hyperlinkState", "[[1, 2]] normal"),
            ("puppetSprite 1, TRUE\nsprite(1).member = m\nsprite(1).loc = point(0, 0)", ""),
            ("pointInHyperlink(sprite 1, point(4, 6)) && pointInHyperlink(sprite 1, point(20, 6))", "1 0"),
        ],
    );
    stage.engine.step(
        &[Input::Move { x: 4, y: 6 }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)],
        &mut stage.output,
    );
    assert_eq!(stage.output.printed, "-- \"away [1, 2]\"\n");
}

#[corpus_test]
fn a_member_that_a_script_has_set_outlasts_the_scores_next_one() {
    // On its way to frame 5 the game sets sprite 9 to the placeholder that it is. There the score has a stray picture.
    let mut stage = stage_of("director/web/sesame-story-elmo/elmo_9_6.dcr", &[]);
    stage.run(160);
    check(&mut stage, &[("the frame", "5"), ("sprite(9).member.name", "placeholder")]);
}

/// Director 4 made this movie, whose one sprite is a field of black text.
#[corpus_test]
fn an_old_field_is_seen_though_its_score_says_white_on_white() {
    let mut stage = stage_of("director/drxtract/cast/text/d4tf0001/d4tf0001.DIR", &[]);
    stage.run(2);
    let picture = stage.engine.draw(Redraw::Full, &mut Default::default());
    assert!(picture.pixels().contains(&Rgb::BLACK.opaque()));
}
