//! `info`, `check` and `extract`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use greenroom_core::Reader;
use greenroom_director::format::ScriptType;
use greenroom_director::tools::{self, MovieBuilder};
use greenroom_files::Game;
use greenroom_gfx::png;
use greenroom_testkit::{MemorySink, assert_known_failures, corpus, corpus_files, corpus_test};
use serde_json::Value;

pub fn extracted(game: &Game, start: Option<&str>) -> BTreeMap<String, Vec<u8>> {
    let memory = MemorySink::default();
    assert_eq!(tools::extract(game, start, &memory, &()).unwrap().errors, []);
    memory.by_path()
}

fn two_movies() -> Vec<(String, Vec<u8>)> {
    let mut builder = MovieBuilder::new(32, 24);
    builder.draft.config.protected = true;
    builder
        .script("the/way out", ScriptType::Movie, "on leave\ngo to movie \"Disk:b\"\nplay movie \"gone\"")
        .unwrap();
    ["A.DXR", "B.DXR"].map(|name| (name.to_owned(), builder.finish().unwrap())).into()
}

#[test]
fn only_an_absent_link_is_a_warning() {
    let findings = tools::check(&Game::from_files(two_movies()), &()).unwrap();
    assert_eq!(findings.errors, []);
    assert_eq!(
        findings.warnings,
        ["A.DXR", "B.DXR"].map(|name| format!("{name}: the linked file gone is absent"))
    );
}

#[test]
fn a_damaged_movie_is_named_and_the_rest_is_read() {
    let mut files = two_movies();
    files[0].1.truncate(200);
    let game = Game::from_files(files);
    let errors = tools::check(&game, &()).unwrap().errors;
    assert_eq!(errors.iter().map(|error| error.file()).collect::<Vec<_>>(), [Some("A.DXR")]);
    assert!(
        tools::info(&game, None).unwrap().text.contains("B.DXR: a Director 4.0.4 movie (Mac), protected")
    );
    assert!(!tools::recognises(&Game::from_files([("a.txt".into(), b"RIFF".into())])));
}

#[test]
fn a_protected_script_is_decompiled() {
    let files = extracted(&Game::from_files(two_movies()), Some("b"));
    assert_eq!(files.len(), 3);
    assert_eq!(
        files["B.DXR/0001-the-way-out.ls"],
        b"on leave\n  go movie \"Disk:b\"\n  play movie \"gone\"\nend\n"
    );
}

#[corpus_test]
fn every_movie_passes_check_or_has_a_named_unsupported_feature() {
    let findings = tools::check(&Game::open(&corpus("director"), &[]).unwrap(), &()).unwrap();
    let mut causes = BTreeMap::<_, BTreeSet<_>>::new();
    for error in &findings.errors {
        causes.entry(error.file().unwrap_or_default()).or_default().insert(error.cause());
    }
    assert!(findings.decoded > 0);
    let cases = causes.iter().flat_map(|(file, causes)| {
        causes.iter().map(move |cause| (format!("{file}: {cause}"), String::new()))
    });
    assert_known_failures(include_str!("known/check.txt"), cases);
}

/// drxtract's outputs with this extension, each with ours for the movie beside it.
fn beside_drxtract(extension: &str) -> Vec<(PathBuf, BTreeMap<String, Vec<u8>>)> {
    let files = corpus_files("director/drxtract/cast");
    let has = |path: &Path, extension: &str| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    };
    let with_ours = |theirs: &PathBuf| {
        let movie = files.iter().find(|path| path.parent() == theirs.parent() && has(path, "dir")).unwrap();
        (theirs.clone(), extracted(&Game::open(movie, &[]).unwrap(), None))
    };
    files.iter().filter(|path| has(path, extension)).map(with_ours).collect()
}

fn ending<'a>(files: &'a BTreeMap<String, Vec<u8>>, end: &'a str) -> impl Iterator<Item = &'a [u8]> {
    files.iter().filter(move |(path, _)| path.ends_with(end)).map(|(_, contents)| &contents[..])
}

#[corpus_test]
fn sounds_match_drxtract() {
    let pairs = beside_drxtract("wav");
    assert_eq!(pairs.len(), 2);
    for (theirs, ours) in pairs {
        let (theirs, ours) = (fs::read(theirs).unwrap(), ending(&ours, ".wav").next().unwrap());
        let rate = |wav| Reader::little(wav).at(24).unwrap().u32().unwrap();
        // The Mac's 22,254.5 Hz, which we round and they cut.
        assert!(rate(&theirs).abs_diff(rate(ours)) <= 1);
        assert!(ours[44..].chunks(2).map(|sample| sample[1] ^ 0x80).eq(theirs[44..].iter().copied()));
    }
}

#[corpus_test]
fn pictures_match_drxtract() {
    let pairs = beside_drxtract("bmp");
    assert_eq!(pairs.len(), 6);
    for (path, ours) in pairs {
        let bmp = fs::read(&path).unwrap();
        let field = |offset| Reader::little(&bmp).at(offset).unwrap().u32().unwrap() as usize;
        let (start, width, height) = (field(10), field(18), field(22));
        let ours = ending(&ours, ".png").map(|png| png::decode(png).unwrap());
        let ours = ours.max_by_key(|picture| picture.pixels().len()).unwrap();
        // Theirs keeps the margin that the picture had in the paint window, to the left and above.
        let (left, mut meanings) = (width - ours.width(), BTreeMap::new());
        assert!(height >= ours.height());
        for (x, y) in (0..ours.height()).flat_map(|y| (0..ours.width()).map(move |x| (x, y))) {
            let index = bmp[start + (ours.height() - 1 - y) * width.next_multiple_of(4) + left + x];
            assert_eq!(
                *meanings.entry(index).or_insert(ours.get(x, y)),
                ours.get(x, y),
                "{} at {x},{y}",
                path.display()
            );
        }
        assert!(meanings.len() > 1);
    }
}

#[corpus_test]
fn members_match_drxtract() {
    let mut compared = 0;
    for (path, ours) in beside_drxtract("json") {
        let theirs: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let movie: Value = serde_json::from_slice(ending(&ours, "movie.json").next().unwrap()).unwrap();
        let kind = &theirs["type"];
        let member =
            movie["members"].as_array().unwrap().iter().find(|member| member["type"] == *kind).unwrap();
        let keys = [
            ("border", "border"),
            ("margin", "margin"),
            ("editable", "editable"),
            ("wordWrap", "word_wrap"),
            ("dropShadow", "text_shadow"),
            ("boxDropShadow", "box_shadow"),
            ("lineSize", "line_size"),
            ("pattern", "pattern"),
            ("depth", "depth"),
        ];
        for (their_key, our_key) in
            keys.into_iter().filter(|(key, _)| theirs[key].is_number() || theirs[key].is_boolean())
        {
            // drxtract halves these two; we give them as stored.
            let is_halved = matches!(our_key, "margin" | "box_shadow");
            let ours = member[our_key].as_u64().filter(|_| is_halved).map(|stored| (stored / 2).into());
            assert_eq!(
                ours.unwrap_or(member[our_key].clone()),
                theirs[their_key],
                "{} {their_key}",
                path.display()
            );
            compared += 1;
        }
        if let Some(text) = theirs["text"].as_str() {
            assert!(
                ending(&ours, ".txt").any(|ours| ours == text.replace('\r', "\n").as_bytes()),
                "{}",
                path.display()
            );
        }
    }
    assert!(compared > 100);
}

/// Director itself made each true-colour copy.
#[corpus_test]
fn built_in_palettes_give_the_colours_that_director_gave() {
    let files = extracted(&Game::open_alone(&corpus("director/tonguetwister/predefined_palettes.dir")), None);
    let pictures: Vec<_> = files.iter().filter(|(path, _)| path.ends_with(".png")).collect();
    assert_eq!(pictures.len(), 42);
    // Those of 4 bits are left out: our tables for them were read from these very copies.
    for (indexed, direct) in (0..9).chain(18..20).map(|index| (index, index + 20)).chain([(40, 41)]) {
        let [indexed, direct] = [indexed, direct].map(|index| pictures[index]);
        assert!(png::decode(indexed.1).unwrap() == png::decode(direct.1).unwrap(), "{}", indexed.0);
    }
}
