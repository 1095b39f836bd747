//! The members of the current movie and its shared cast, with what scripts have changed in them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use greenroom_core::Result;
use serde::{Deserialize, Serialize};

use crate::assets::{AssetId, Assets};
use crate::format::lingo::{Name, Script};
use crate::format::{Member, MemberKind, MemberRef, Movie, PaletteEffect, ScriptType, StyledText, Tempo};
use crate::script::machine::{Callee, Code, Origin};
use crate::script::values::Value;

/// A member that a script has changed, made or moved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    pub member: Member,
    /// Where its picture, sound or stored text lie.
    pub media: AssetId,
    pub text: Option<Arc<StyledText>>,
    pub hilite: bool,
    pub scripts: Vec<Code>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cast {
    path: Arc<str>,
    shared_path: Option<Arc<str>>,
    /// `None` is a member that was erased.
    edits: BTreeMap<MemberRef, Option<Edit>>,
    #[serde(skip)]
    index: Index,
}

/// What is looked up often, worked out from the files and the edits.
#[derive(Debug, Default)]
struct Index {
    /// The movie, then its shared cast. Empty only between a load and [`Cast::relink`].
    movies: Vec<(Arc<str>, Arc<Movie>)>,
    scripts: BTreeMap<MemberRef, Vec<Code>>,
    handlers: HashMap<Name, Callee>,
    factories: HashMap<Name, Code>,
    names: HashMap<Vec<u8>, MemberRef>,
    tempos: BTreeMap<u32, u8>,
    palettes: BTreeMap<u32, PaletteEffect>,
}

impl Cast {
    pub fn open(assets: &mut Assets, path: &str) -> Result<Self> {
        let shared = assets.shared_cast(path).map(|file| file.path.clone()).filter(|shared| shared != path);
        let mut cast = Self {
            path: path.into(),
            shared_path: shared.map(Arc::from),
            edits: BTreeMap::new(),
            index: Index::default(),
        };
        cast.relink(assets)?;
        Ok(cast)
    }

    /// Changes to a shared cast last for as long as movies share it.
    pub fn inherit(&mut self, previous: Self) {
        if self.shared_path.is_some() && self.shared_path == previous.shared_path {
            let is_shared = |slot: &MemberRef| {
                !previous.movie().members.contains_key(slot)
                    && self.stored(*slot).is_some_and(|(file, _)| *file != self.path)
            };
            self.edits = previous
                .edits
                .iter()
                .filter(|(slot, _)| is_shared(slot))
                .map(|(slot, edit)| (*slot, edit.clone()))
                .collect();
            self.reindex();
        }
    }

    pub fn relink(&mut self, assets: &mut Assets) -> Result<()> {
        let movie = assets.movie(&self.path)?;
        let mut index = Index { movies: vec![(self.path.clone(), movie.clone())], ..Index::default() };
        if let Some(path) = &self.shared_path {
            match assets.movie(path) {
                Ok(shared) => index.movies.push((path.clone(), shared)),
                Err(error) => assets.note(error),
            }
        }
        for (number, frame) in (1..).zip(movie.score.frames()) {
            if let Some(Tempo::FramesPerSecond(rate)) = frame.tempo {
                index.tempos.insert(number, rate);
            }
            index.palettes.extend(frame.palette.map(|effect| (number, effect)));
        }
        for (file, movie) in index.movies.iter().rev() {
            for (&slot, member) in &movie.members {
                let scripts = member.script_number.and_then(|number| movie.scripts.get(&number));
                let code = |(part, script): (usize, &Script)| {
                    let name = movie.config.platform.decode(&member.name);
                    let title = script.factory.as_ref().map_or(name, Name::to_string);
                    let origin =
                        Origin::Stored { member: AssetId { file: file.clone(), member: slot }, part };
                    Code::new(origin, Arc::new(script.clone()), title, format!("{file}, script of {slot}"))
                };
                index.scripts.insert(slot, scripts.into_iter().flatten().enumerate().map(code).collect());
            }
        }
        for code in self.edits.values().flatten().flat_map(|edit| &edit.scripts) {
            code.load(assets)?;
        }
        self.index = index;
        self.reindex();
        Ok(())
    }

    /// After a member's name, script or place has changed.
    pub fn reindex(&mut self) {
        let (mut handlers, mut factories, mut names) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut slots = self.slots();
        // The movie's own members come before the shared cast's.
        slots.sort_by_key(|slot| !self.movie().members.contains_key(slot));
        for (slot, member) in slots.into_iter().filter_map(|slot| Some((slot, self.member(slot)?))) {
            if !member.name.is_empty() {
                names.entry(member.name.to_ascii_lowercase()).or_insert(slot);
            }
            for code in self.scripts(slot) {
                let Some(script) = code.loaded() else { continue };
                if let Some(name) = &script.factory {
                    factories.entry(name.clone()).or_insert_with(|| code.clone());
                } else if member.kind == MemberKind::Script(ScriptType::Movie) {
                    for (handler, name) in script
                        .handlers
                        .iter()
                        .enumerate()
                        .filter_map(|(index, it)| Some((index, it.name.clone()?)))
                    {
                        handlers.entry(name).or_insert_with(|| Callee {
                            code: code.clone(),
                            handler,
                            receiver: Value::Void,
                        });
                    }
                }
            }
        }
        (self.index.handlers, self.index.factories, self.index.names) = (handlers, factories, names);
    }

    pub fn path(&self) -> &Arc<str> {
        &self.path
    }

    pub fn movie(&self) -> &Arc<Movie> {
        &self.index.movies[0].1
    }

    /// The tempo that the score has set by this frame.
    pub fn tempo_at(&self, frame: u32) -> u8 {
        self.index.tempos.range(..=frame).next_back().map_or(self.movie().config.tempo, |(_, &rate)| rate)
    }

    pub fn palette_at(&self, frame: u32) -> Option<&PaletteEffect> {
        self.index.palettes.range(..=frame).next_back().map(|(_, effect)| effect)
    }

    /// Every slot that holds a member, in ascending order.
    pub fn slots(&self) -> Vec<MemberRef> {
        let stored = self.index.movies.iter().flat_map(|(_, movie)| movie.members.keys());
        let mut slots: Vec<_> =
            stored.chain(self.edits.keys()).copied().filter(|&slot| self.member(slot).is_some()).collect();
        slots.sort();
        slots.dedup();
        slots
    }

    fn stored(&self, slot: MemberRef) -> Option<(&Arc<str>, &Member)> {
        self.index.movies.iter().find_map(|(file, movie)| Some((file, movie.members.get(&slot)?)))
    }

    fn edited(&self, slot: MemberRef) -> Option<&Edit> {
        self.edits.get(&slot)?.as_ref()
    }

    pub fn member(&self, slot: MemberRef) -> Option<&Member> {
        match self.edits.get(&slot) {
            Some(edit) => edit.as_ref().map(|edit| &edit.member),
            None => self.stored(slot).map(|(_, member)| member),
        }
    }

    pub fn kind(&self, slot: MemberRef) -> Option<&MemberKind> {
        self.member(slot).map(|member| &member.kind)
    }

    pub fn named(&self, name: &[u8]) -> Option<MemberRef> {
        self.index.names.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn media(&self, slot: MemberRef) -> Option<AssetId> {
        match self.edits.get(&slot) {
            Some(edit) => edit.as_ref().map(|edit| edit.media.clone()),
            None => self.stored(slot).map(|(file, _)| AssetId { file: file.clone(), member: slot }),
        }
    }

    pub fn is_edited(&self, slot: MemberRef) -> bool {
        self.edits.contains_key(&slot)
    }

    pub fn hilite(&self, slot: MemberRef) -> bool {
        self.edited(slot).is_some_and(|edit| edit.hilite)
    }

    /// Of a field or a button.
    pub fn text(&self, slot: MemberRef, assets: &mut Assets) -> Option<Arc<StyledText>> {
        matches!(self.kind(slot)?, MemberKind::Field(_) | MemberKind::Button(..)).then(|| {
            let changed = self.edited(slot).and_then(|edit| edit.text.clone());
            let text = changed.or_else(|| assets.text(&self.media(slot)?));
            text.unwrap_or_else(|| Arc::new(StyledText::plain("", Default::default())))
        })
    }

    /// A member's script, then the factories that it defines.
    pub fn scripts(&self, slot: MemberRef) -> &[Code] {
        match self.edits.get(&slot) {
            Some(edit) => edit.as_ref().map_or(&[], |edit| &edit.scripts),
            None => self.index.scripts.get(&slot).map_or(&[], Vec::as_slice),
        }
    }

    pub fn movie_handler(&self, name: &Name) -> Option<&Callee> {
        self.index.handlers.get(name)
    }

    pub fn factory(&self, name: &Name) -> Option<&Code> {
        self.index.factories.get(name)
    }

    /// The member as it is now, to be changed or put in another slot.
    pub fn copy(&self, slot: MemberRef) -> Option<Edit> {
        self.edited(slot).cloned().or_else(|| {
            let (member, media) = (self.member(slot)?.clone(), self.media(slot)?);
            Some(Edit { member, media, text: None, hilite: false, scripts: self.scripts(slot).to_vec() })
        })
    }

    pub fn edit(&mut self, slot: MemberRef) -> Option<&mut Edit> {
        if !self.is_edited(slot) {
            self.edits.insert(slot, Some(self.copy(slot)?));
        }
        self.edits.get_mut(&slot)?.as_mut()
    }

    pub fn replace(&mut self, slot: MemberRef, edit: Option<Edit>) {
        self.edits.insert(slot, edit);
        self.reindex();
    }
}
