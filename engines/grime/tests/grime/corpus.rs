//! Archives, patches and a script that other people made.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use greenroom_files::Game;
use greenroom_grime::format::patch::Patch;
use greenroom_grime::script::Lines;
use greenroom_grime::tools;
use greenroom_testkit::{Scratch, corpus, corpus_files, corpus_test, program_test};

use crate::tools::extracted;
use crate::translation::{compiled, listing};

#[corpus_test]
#[program_test("sha256sum")]
fn all_26_archives_list_and_extract_as_grim_unlab_does() {
    let table = fs::read_to_string(corpus("grime/archives/members.tsv")).unwrap();
    let archives: Vec<_> = corpus_files("grime/archives")
        .into_iter()
        .filter(|path| path.extension().unwrap() != "tsv")
        .collect();
    assert_eq!(archives.len(), 26);
    for path in archives {
        let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let expected: BTreeMap<_, _> = rows
            .filter(|row| path.ends_with(row[0]) && row.len() == 4)
            .map(|row| (row[1], (row[2], row[3])))
            .collect();
        let (game, scratch) = (Game::open_alone(&path), Scratch::default());
        let listed =
            tools::info(&game, None).unwrap().json["archives"][0]["members"].as_array().unwrap().clone();
        let members = extracted(&game);
        assert_eq!((listed.len(), members.len()), (expected.len(), expected.len()), "{path:?}");
        for member in listed {
            let name = member["name"].as_str().unwrap();
            let sum = Command::new("sha256sum")
                .arg(scratch.write("member", &members[name]))
                .output()
                .unwrap()
                .stdout;
            assert_eq!(
                (member["size"].to_string().as_str(), str::from_utf8(&sum[..64]).unwrap()),
                expected[name]
            );
        }
        assert_eq!(tools::check(&game, &()).unwrap().errors, [], "{path:?}");
    }
}

#[corpus_test]
fn all_104_loose_patches_parse() {
    let patches: Vec<_> =
        corpus_files("grime").into_iter().filter(|path| path.extension().unwrap() == "patchr").collect();
    assert_eq!(patches.len(), 104);
    for path in patches {
        let patch =
            Patch::read(&fs::read(&path).unwrap()).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        assert_eq!(Patch::read(&patch.write()).unwrap(), patch);
    }
}

#[corpus_test]
fn mouse_lua_decompiles_and_compiles_back() {
    let original = fs::read(corpus("grime/grim-mouse/mouse.lua")).unwrap();
    let source = tools::decompile(&original).unwrap();
    assert_eq!(listing(&compiled(&source)), listing(&original));
    assert!(tools::compile(source.as_bytes(), "m.lua", Some(&original), Lines::Dropped).unwrap() == original);
}
