//! Games as archives keep them: with their web page, or in Flashpoint's folders.

use greenroom_core::Options;
use greenroom_director::tools::MovieBuilder;
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::playing::Stage;

fn game(named: Option<&str>, pages: &[(&str, &str)]) -> Game {
    let movie = MovieBuilder::new(8, 8).finish().unwrap();
    let movies = ["intro.dcr", "game/my maze.dcr"].map(|path| (path.to_owned(), movie.clone()));
    let pages = pages.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
    Game { named_file: named.map(String::from), ..Game::from_files(movies.into_iter().chain(pages)) }
}

const EMBED: &str = r#"<EMBED SRC="/old/site/game/my%20maze.dcr?v=2" sw1="a&amp;b" width=8>"#;

#[test]
fn a_page_gives_the_movie_and_its_parameters_however_its_tag_is_written() {
    for page in [
        EMBED,
        r#"<object width=8><param name=SRC value="game/my maze.dcr"><param name="SW1" value='a&amp;b'></object>"#,
        r#"<script>document.write('<embed src="game/my maze.dcr" ' + "sw1=\"a&b\" width=8>");</script>"#,
        r#"<script>AC_SW_RunContent('width', '8', 'src', 'game/my maze', 'sw1', 'a&b');</script>"#,
    ] {
        for named in [None, Some("index.html")] {
            let mut stage = Stage::open(&game(named, &[("index.html", page)]), Options::default());
            let told =
                stage.eval(r#"the movieName && externalParamValue("sw1") && externalParamValue("width")"#);
            assert_eq!(told, "my maze.dcr a&b 8", "{page}");
        }
    }
}

#[test]
fn the_players_parameter_overrides_the_pages() {
    let options = Options { parameters: vec![("SW1".into(), "mine".into())], ..Options::default() };
    assert_eq!(
        Stage::open(&game(None, &[("a.htm", EMBED)]), options).eval("externalParamValue(\"sw1\")"),
        "mine"
    );
}

#[test]
fn other_pages_movies_and_a_lost_one_are_named() {
    let stage =
        Stage::open(&game(None, &[("a.htm", EMBED), ("b.htm", "<embed src=intro.dcr>")]), Options::default());
    assert!(stage.output.problems[0].to_string().ends_with("of its pages: game/my maze.dcr"));
    let lost = greenroom_director::detect(&game(Some("a.htm"), &[("a.htm", "<embed src=lost.dcr>")]));
    assert!(lost.unwrap().unwrap_err().to_string().contains("\"lost.dcr\""));
}

#[corpus_test]
fn a_movie_in_flashpoints_folders_believes_that_it_is_at_its_address() {
    let movie = std::fs::read(corpus("director/dice-age/lingoclub-web/race.dcr")).unwrap();
    let files = [
        ("www.a.com/games/race.dcr", movie),
        ("www.a.com/games/x.txt", b"near".into()),
        ("b.org/x.txt", b"far".into()),
    ];
    let game = Game::from_files(
        files
            .map(|(path, bytes)| (format!("content/{path}"), bytes))
            .into_iter()
            .chain([("content.json".into(), Vec::new())]),
    );
    let mut stage = Stage::open(&game, Options::default());
    stage.eval("id = getNetText(\"http://b.org/x.txt\")");
    stage.run(10);
    assert_eq!(stage.eval("the moviePath && netTextResult(id)"), "http://www.a.com/games/ far");
}
