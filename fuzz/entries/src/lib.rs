//! Every way in for bad input, with seeds made from the demos. No entry may panic, hang or run out of memory.
//!
//! The fuzz targets and the conformance suite's mutation test both go through [`ENTRIES`].

mod files;
mod flash;
mod piece;
mod play;
mod scripts;
mod sentences;
mod shockwave;
mod subject;
mod text;
mod worlds;

use greenroom_core::Random;
pub use subject::Subjects;

/// Inputs that an entry takes without complaint.
type Seeds = Vec<Vec<u8>>;

/// Read when it is wanted, so that this package builds from its own files.
fn project_file(path: &str) -> &'static str {
    let path = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}")).leak()
}

pub struct Entry {
    pub name: &'static str,
    /// The folder of files that it works on: an engine's demo, `containers`, `media`, `flash` or `shockwave`.
    subject: &'static str,
    seeds: fn(&mut Subjects, &'static str) -> Seeds,
    run: fn(&mut Subjects, &'static str, &[u8]),
    /// Makes up a statement, for an entry that takes scripts.
    pub sentence: Option<fn(&mut Random) -> String>,
}

impl Entry {
    const fn new(
        name: &'static str,
        subject: &'static str,
        seeds: fn(&mut Subjects, &'static str) -> Seeds,
        run: fn(&mut Subjects, &'static str, &[u8]),
    ) -> Self {
        Self { name, subject, seeds, run, sentence: None }
    }

    const fn speaking(self, sentence: fn(&mut Random) -> String) -> Self {
        Self { sentence: Some(sentence), ..self }
    }

    pub fn seeds(&self, subjects: &mut Subjects) -> Seeds {
        (self.seeds)(subjects, self.subject)
    }

    pub fn run(&self, subjects: &mut Subjects, input: &[u8]) {
        (self.run)(subjects, self.subject, input);
    }
}

pub const ENTRIES: &[Entry] = &[
    Entry::new("containers", "containers", files::container_seeds, files::container),
    Entry::new("media", "media", files::media_seeds, files::medium),
    Entry::new("worlds", "", worlds::seeds, worlds::read),
    Entry::new("text", "nspace", text::seeds, text::read),
    Entry::new("saves", "", play::save_seeds, play::save),
    Entry::new("director-files", "director", files::seeds, files::inspect),
    Entry::new("director-play", "director", play::seeds, play::game),
    Entry::new("director-script", "director", scripts::lingo_seeds, scripts::lingo)
        .speaking(sentences::lingo),
    Entry::new("shockwave-script", "shockwave", shockwave::seeds, scripts::typed)
        .speaking(shockwave::sentence),
    Entry::new("flash-files", "flash", files::seeds, files::inspect),
    Entry::new("flash-play", "flash", play::seeds, play::game),
    Entry::new("flash-script", "flash", |_, _| flash::script_seeds(), |_, _, input| flash::script(input))
        .speaking(flash::sentence),
    Entry::new("dreamfactory-files", "dreamfactory", files::dreamfactory_seeds, files::inspect),
    Entry::new("dreamfactory-play", "dreamfactory", play::seeds, play::game),
    Entry::new("dreamfactory-script", "dreamfactory", scripts::dreamfactory_seeds, scripts::dreamfactory)
        .speaking(sentences::dreamfactory),
    Entry::new("daggerfall-files", "daggerfall", files::seeds, files::inspect),
    Entry::new("daggerfall-play", "daggerfall", play::seeds, play::game).speaking(sentences::daggerfall),
    Entry::new("grime-files", "grime", files::seeds, files::grime),
    Entry::new("grime-play", "grime", play::seeds, play::game),
    Entry::new("grime-script", "grime", scripts::lua_seeds, scripts::lua).speaking(sentences::lua),
    Entry::new("nspace-files", "nspace", files::seeds, files::inspect),
    Entry::new("nspace-play", "nspace", play::seeds, play::game).speaking(sentences::nspace),
];
