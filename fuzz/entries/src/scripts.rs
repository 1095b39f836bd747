//! The three languages: compilers, decompilers and machines. A blank line ends each piece of code.

use greenroom_director::format::Version;
use greenroom_dreamfactory::format::{self as dream, Container};
use greenroom_grime::script::Lines;
use greenroom_player::Action;

use crate::play::{look, pass_through_a_save};
use crate::subject::Subject;
use crate::{Seeds, Subjects};

const MOST_PIECES: usize = 24;

/// Runs code in a game that is under way, and lets a few ticks show what comes of it.
pub fn console(subject: &mut Subject, input: &[u8]) {
    let (player, save) = subject.under_way();
    player.restore(&save.read_all().unwrap_or_default()).expect("its own save");
    for code in String::from_utf8_lossy(input).split("\n\n").take(MOST_PIECES) {
        player.step([Action::Eval(code.into())]);
    }
    player.step([]);
    look(player);
    if input.len().is_multiple_of(4) {
        pass_through_a_save(player);
    }
}

pub fn typed(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    console(subjects.get(name), input);
}

/// Each handler whole, and its body alone, which the console takes.
fn handlers(source: &str) -> Seeds {
    let body = |handler: &str| Some(handler.trim().split_once('\n')?.1.rsplit_once('\n')?.0.into());
    source.split("\n\n").flat_map(|handler| [Some(handler.into()), body(handler)]).flatten().collect()
}

pub fn lingo_seeds(_: &mut Subjects, _: &'static str) -> Seeds {
    let sources = [
        crate::project_file("demos/src/director/lingo/beam.ls"),
        crate::project_file("demos/src/director/lingo/garden.ls"),
    ];
    sources.into_iter().flat_map(handlers).collect()
}

pub fn lingo(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    use greenroom_director::lingo::{compile, decompile};

    for version in [Version::D4, Version::D8_5] {
        let _ = compile::script(input, version).map(|scripts| decompile::script(&scripts));
        let _ = compile::statements(input, version, &[]).map(|script| decompile::script(&[script]));
    }
    console(subjects.get(name), input);
}

pub fn dreamfactory_seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let mut seeds = Vec::new();
    for file in subjects.get(name).game().tree.files().filter_map(|file| Container::open(file).ok()) {
        for slot in file.slots().filter(|&slot| file.tag(slot).is_none()) {
            let tokens = dream::read_tokens(&file, slot).unwrap_or_default();
            let source = greenroom_dreamfactory::script::decompile(&tokens, dream::Version::Five);
            seeds.extend(handlers(&source.replace("endcode\n", "endcode\n\n")));
        }
    }
    seeds
}

pub fn dreamfactory(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    use greenroom_dreamfactory::script::{compile, decompile, tokenise};

    let source = String::from_utf8_lossy(input);
    let _ = tokenise(&source, dream::Version::Four).map(|tokens| decompile(&tokens, dream::Version::Four));
    let _ = compile(&source);
    console(subjects.get(name), input);
}

/// Source, and the demo's bytecode.
pub fn lua_seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let scripts = subjects.get(name).members().iter().filter(|member| member.0.ends_with(".lua"));
    let scripts: Seeds = scripts.filter_map(|member| member.1.read_all().ok()).collect();
    let sources = scripts.iter().filter_map(|script| greenroom_grime::tools::decompile(script).ok());
    let functions: Seeds =
        sources.flat_map(|source| handlers(&source.replace("\nend\n", "\nend\n\n"))).collect();
    [scripts, functions].concat()
}

pub fn lua(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    use greenroom_grime::tools::{compile, decompile, run_lua};

    if input.starts_with(b"\x1b") {
        let _ = (decompile(input), compile(b"a = 1 function f() end", "a.lua", Some(input), Lines::Kept));
        let _ = run_lua(input, "a.lua", Default::default(), 3, &mut |_| {});
    } else {
        let _ = compile(input, "a.lua", None, Lines::Kept).map(|bytecode| decompile(&bytecode));
        console(subjects.get(name), input);
    }
}
