//! The compiler, the decompiler and the machine.

use greenroom_core::Key;
use greenroom_dreamfactory::format::{Token, Version};
use greenroom_dreamfactory::script::{Word, compile, decompile, tokenise};
use greenroom_testkit::seeded;
use proptest::prelude::*;

use crate::fixture::*;

fn printed_by(body: &str) -> String {
    let library = format!(
        "code test ()\n{}\nendcode\ncode loud ()\nmessage (\"loud\")\nreturn true\nendcode",
        body.replace("; ", "\n")
    );
    play(&[("library", &library)]).run("test ()").printed()
}

#[test]
fn operators_bind_in_the_published_order() {
    let mut run = play(&[]);
    for (code, expected) in [
        ("2 + 3 * 4 - -7 / 2", "17"),
        ("1 + 2 @ 3 * 4", "312"),
        ("1 @ 0 > 9", "true"),
        ("1 < 2 = 3 < 4", "true"),
        ("true | true & false", "true"),
        ("2147483647 + 1", "-2147483648"),
        ("\"Nick\" = \"NICK\"", "true"),
        (
            "findword (\"a,b,c\", \",\", 2) @ putword (\"a b\", \" \", 2, \"c\") @ stringlength (\"four\")",
            "ba c4",
        ),
        ("VOLUME @ hero", "7Nick"),
    ] {
        assert_eq!(run.value(&format!("({code})")), expected, "{code}");
    }
}

#[test]
fn statements_run_as_published() {
    assert_eq!(printed_by("for n = 5 to 1 step -2; message (n); endfor"), "5; 3; 1");
    assert_eq!(
        printed_by(
            "for n = 1 to 4; switch n; case 1; case 2; message (\"low\"); case 3; message (\"three\"); default; message (n); endswitch; endfor"
        ),
        "low; low; three; 4"
    );
    assert_eq!(
        printed_by(
            "local a [3]; a [2] = 5; while a [2] > 3; a [2] = a [2] - 1; endwhile; message (a [1], a [2])"
        ),
        "0 3"
    );
    assert_eq!(
        printed_by("global g; g = 4; message (variable (\"g\")); dumpglobal g; message (countglobals ())"),
        "4; 0"
    );
    assert_eq!(
        printed_by(
            "if false & loud (); else; message (true | loud (), true & loud ()); endif; exitcode; loud ()"
        ),
        "loud; true true"
    );
}

#[test]
fn sendto_evaluates_in_the_sender_and_searches_only_its_own_kind() {
    let answer = |who: &str| format!("code ask (given)\nreturn \"{who} \" @ me @ \" \" @ given\nendcode");
    let room = "code relay ()\nreturn sendtopropfx (\"flag\", ask (me)) @ \", \" @ sendtoactorfx (\"flag\", ask (me))\nendcode";
    let mut run = play(&[("prop", &answer("prop")), ("cast", &answer("cast")), ("room", room)]);
    assert_eq!(run.value("sendtosetfx (relay ())"), "prop flag hall, cast folk hall");
}

#[test]
fn passcode_goes_from_prop_to_shop_to_the_library() {
    let passes = telling("poke", "passcode");
    let mut run = play(&[("prop", &passes), ("shop", &passes), ("library", &passes), ("room", &passes)]);
    assert_eq!(
        run.run("sendtoprop (\"flag\", poke ())").printed(),
        "poke flag flag; poke things flag; poke boot flag"
    );
}

#[test]
fn an_error_ends_only_its_own_event() {
    let boot = "code keydown (pressed)\nmessage (pressed)\nsendtoset (fail ())\nmessage (\"after\")\nendcode";
    let mut run = play(&[("boot", boot), ("room", "code fail ()\nerror ()\nendcode")]);
    assert_eq!(run.key(Key::Up).key(Key::Left).printed(), "up; left");
    assert_eq!(run.problems(), ["hall.sett: hall: fail, line 3: error: raised by the script"]);
}

#[test]
fn endless_recursion_is_stopped_and_an_unbuilt_command_is_reported() {
    let mut run = play(&[("boot", "code keydown (pressed)\nplaympeg (\"a\")\nkeydown (pressed)\nendcode")]);
    let problems = run.key(Key::Up).ticks(30).problems();
    assert!(
        problems.len() == 2
            && problems[0] == "command plaympeg"
            && problems[1].ends_with("too much recursion"),
        "{problems:?}"
    );
}

#[test]
fn calls_that_hoard_variables_are_stopped() {
    let hoard = "code keydown (pressed)\nlocal a [1]\nfor n = 1 to 15000\na [n] = n\nendfor\nkeydown (pressed)\nendcode";
    let problems = play(&[("boot", hoard)]).key(Key::Up).ticks(60).problems();
    assert!(problems.len() == 1 && problems[0].contains("scripts hold more than"), "{problems:?}");
}

#[test]
fn a_script_is_saved_in_the_middle_of_a_call() {
    let boot = "code keydown (pressed)\nmessage (1 + slow (2))\nendcode\ncode slow (n)\ndelay (5)\nreturn n * 10\nendcode";
    let [mut first, mut second] = [(); 2].map(|()| play(&[("boot", boot)]));
    second.engine.restore(&first.key(Key::Up).ticks(2).engine.snapshot().unwrap()).unwrap();
    assert_eq!([second.ticks(2).printed(), second.ticks(1).printed()], ["", "21"]);
}

#[test]
fn a_loop_fires_once_after_passes_or_ticks() {
    let mut run = play(&[("prop", "code ring (given)\nmessage (given)\nendcode")]);
    run.run("framerate (3); makeloop (\"prop\", \"flag\", ring (\"passes\"), 4)");
    assert_eq!([run.ticks(9).printed(), run.ticks(1).printed(), run.ticks(29).printed()], ["", "passes", ""]);
    run.run("makeloop (\"prop\", \"flag\", ring (\"ticks\"), -4)");
    assert_eq!([run.ticks(3).printed(), run.ticks(1).printed()], ["", "ticks"]);
}

#[test]
fn walkonpath_follows_the_route_either_way_and_walktostar_goes_straight() {
    let mut run = play(&[("actor", &telling("endwalk", ""))]);
    let place = "actorxyz (\"flag\", 1) @ \",\" @ actorxyz (\"flag\", 2)";
    run.run("actorspeed (\"flag\", 2000); walkonpath (\"flag\", \"here\", \"there\")");
    assert_eq!(run.watch(place, 5), "0,0 2000,0 3000,1000 3000,3000 3000,4000");
    assert_eq!(
        (run.printed(), run.value("actorstar (\"flag\")")),
        ("endwalk flag flag".into(), "there".into())
    );
    assert_eq!(
        run.run("walkonpath (\"flag\", \"there\", \"here\")").ticks(1).watch(place, 4),
        "3000,2000 3000,0 1000,0 0,0"
    );
    assert_eq!(
        run.run("walktostar (\"flag\", \"there\")").ticks(1).watch(place, 3),
        "1200,1600 2400,3200 3000,4000"
    );
}

#[test]
fn the_compiler_names_the_faulty_line() {
    for (source, message) in [
        ("code a ()\nx = (1\nendcode", "line 2: `)` is expected"),
        ("code a ()\nmessage (\"open)\nendcode", "line 2: a string has no closing quote"),
        ("code a ()\nif true\nendcode", "line 3: a block is still open at the end of its handler"),
    ] {
        assert_eq!(compile(source).unwrap_err().to_string(), message);
    }
    assert_eq!(
        compile("\u{feff}CODE a()\r\n\tExitCode\r\nendcode"),
        compile("code a ()\n    exitcode\nendcode")
    );
}

#[test]
fn two_ids_changed_their_meaning_in_version_5() {
    let names = |id| [Version::Four, Version::Five].map(|version| Word::from_id(id).unwrap().name(version));
    assert_eq!(names(16026), ["propspeed", "sysparam"]);
    assert_eq!(names(24020), ["turnhalfleft", "photodissolve"]);
}

fn token() -> impl Strategy<Value = Token> {
    prop_oneof![
        "[ -~é\r]{0,8}".prop_map(|text| Token::Text(text.into())),
        "[a-z0-9 `]{0,6}|if|random".prop_map(|name| Token::Name(name.into())),
        any::<u32>().prop_map(Token::Number),
        (0..4u32).prop_map(Token::LineEnd),
        prop_oneof![4001..4036u16, 8001..8014u16, 12001..12150u16, 16001..16110u16, 20001..20190u16]
            .prop_map(Token::Word),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_tokens_decompile_and_compile_back(tokens in prop::collection::vec(token(), 0..30), old: bool) {
        let version = if old { Version::Four } else { Version::Five };
        let source = decompile(&tokens, version);
        prop_assert_eq!(tokenise(&source, version).unwrap(), tokens);
        // Nonsense may be refused, but only with an error.
        _ = compile(&format!("code a ()\n{source}\nendcode"));
    }
}

/// Every command, with each count of arguments, of every kind and at their extremes. Each call either runs or is
/// refused in the command's own name, and each command runs at least once unless it is listed.
#[test]
fn no_arguments_make_a_command_panic() {
    const VALUES: [&str; 8] = ["\"flag\"", "2147483647", "2147483648", "0", "-1", "\"\"", "\"a\"", "\"hum\""];
    let (mut run, mut random) = (play(&[]), greenroom_core::Random::new(1));
    run.run("openstagefile (\"fight.stag\"); propvisible (\"flag\", true); propxyz (\"flag\", 500000, 0, 0); singlesound (\"hum\")");
    let (start, mut never_ran) = (run.engine.snapshot().unwrap(), Vec::new());
    for word in Word::all().filter(|word| word.is_command()) {
        run.engine.restore(&start).unwrap();
        run.output.ending = None;
        let (name, mut ran) = (word.name(Version::Five), false);
        for attempt in 0..28 {
            let mut values: Vec<_> = (0..attempt % 7).map(|_| VALUES[random.below(8) as usize]).collect();
            values.iter_mut().take(usize::from(attempt > 13)).for_each(|first| *first = VALUES[0]);
            match run.engine.eval(&format!("{name} ({})", values.join(", ")), &mut run.output) {
                Ok(_) => ran = true,
                Err(error) if name == "makeloop" => {
                    assert!(error.to_string().contains("expected") || error.to_string().contains(&name))
                }
                Err(error) => assert!(error.to_string().contains(&name), "{name}: {error}"),
            }
            run.ticks(1);
        }
        run.picture();
        // What sends an event needs a call for its last argument.
        never_ran.extend((!ran && !name.starts_with("sendto")).then_some(name));
    }
    // But for `error`, these need an open puppet, or the name of something that is not among the values.
    assert_eq!(
        never_ran.join(" "),
        "makeloop walktostar makecricket opencastfile closecastfile playmovie openpuppetfile opentrackfile \
         closetrackfile playtheme opensetfile puppetspeak error openshopfile closeshopfile openstagefile \
         walkonpath launchroad soundloop themevol themepan themeorder countsounds indextosound pointinpainting \
         countpuppets indextopuppet starxyz countpuppetsounds indextopuppetsoundname indextopuppetsubtitle"
    );
}
