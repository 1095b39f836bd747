//! The fingerprints that a game had before, under which its saves, slots and recordings are still found.

use greenroom_core::{Identity, Result};
use greenroom_files::Game;

use crate::{EngineKind, detect};

type Method = fn(&Game) -> Vec<u64>;

/// How earlier releases worked out a fingerprint, for each engine that has since changed its way.
const METHODS: &[(&str, Method)] =
    &[("director", greenroom_director::former_fingerprints), ("grime", greenroom_grime::former_fingerprints)];

/// Every fingerprint that each demo's files have had, oldest first. A change to a demo adds one.
const DEMOS: &[(&str, &[u64])] = &[
    ("director", &[0x812c_07e7_f49e_ead6]),
    // Saltmarrow
    ("dreamfactory", &[0xbccd_3ed6_a7f4_caa9, 0x7b3e_1be4_4d43_49a3]),
    // Top Shelf
    ("nspace", &[0x5222_89a8_b269_53e8, 0x2413_d65c_1a75_431a]),
    // The dungeon
    ("daggerfall", &[0x93d1_aa88_73a8_1515, 0xb73a_0e7a_1651_9def]),
    // Tallow Fen
    ("grime", &[0xe62e_9eaa_c988_f4b6, 0x9067_0fbf_7c3f_50fe]),
];

/// A game with all the fingerprints that it answers to.
#[derive(Clone, Debug)]
pub(crate) struct Recognised {
    pub kind: &'static EngineKind,
    pub identity: Identity,
    pub former: Vec<u64>,
}

impl Recognised {
    pub(crate) fn new(game: &Game) -> Result<Self> {
        let (kind, identity) = detect(game)?;
        let methods = METHODS.iter().filter(|(engine, _)| *engine == kind.name());
        let mut former: Vec<_> = methods.flat_map(|(_, method)| method(game)).collect();
        for (_, history) in DEMOS.iter().filter(|(engine, _)| *engine == kind.name()) {
            let now = history.iter().rposition(|it| *it == identity.fingerprint || former.contains(it));
            former.extend(&history[..now.unwrap_or(0)]);
        }
        former.sort_unstable();
        former.dedup();
        former.retain(|it| *it != identity.fingerprint);
        Ok(Self { kind, identity, former })
    }

    /// The game that a save or a recording is of. A folder that has gained a file may now seem to begin
    /// elsewhere, so each of its beginnings is tried. Failing that, the game as it seems.
    pub(crate) fn seek(game: &Game, engine: &str, fingerprint: u64) -> Result<(Game, Self)> {
        let whole = Self::new(game)?;
        let is_sought =
            whole.answers_to(engine, fingerprint) || game.named_file.is_some() || engine != "director";
        let beginnings = if is_sought { Vec::new() } else { greenroom_director::beginnings(game) };
        let found = beginnings.into_iter().find_map(|path| {
            let game = Game { named_file: Some(path), ..game.clone() };
            let known = Self::new(&game).ok().filter(|known| known.answers_to(engine, fingerprint))?;
            Some((game, known))
        });
        Ok(found.unwrap_or_else(|| (game.clone(), whole)))
    }

    pub(crate) fn answers_to(&self, engine: &str, fingerprint: u64) -> bool {
        engine == self.kind.name()
            && (fingerprint == self.identity.fingerprint || self.former.contains(&fingerprint))
    }
}
