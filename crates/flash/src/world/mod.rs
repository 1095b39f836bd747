//! One Flash player: its levels, their display lists, and all that its scripts have made.

mod clock;
pub mod drawing;
pub mod events;
mod geometry;
mod host;
pub mod input;
pub mod loading;
pub mod node;
mod showing;
pub mod sound;
mod state;
pub mod text;
mod timeline;
mod tree;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use greenroom_core::{Error, Random, Result};
use serde::{Deserialize, Serialize};

pub use self::clock::{Calendar, Pace};
pub use self::geometry::Hit;
use self::node::{Node, NodeId};
use crate::format::{CharacterId, Movie, Text};
use crate::library::Source;
use crate::limits;
use crate::scene::Items;
use crate::script::heap::Heap;
use crate::script::thread::Thread;
use crate::script::{Kind, Machine, Object, ObjectId, Value};
use crate::units::{Bounds, Rgba};

/// One of the movies that a player has loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MovieId(u16);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Loaded {
    source: Source,
    /// The player has no movie, and this only says where it is.
    is_absent: bool,
    /// The sprites whose `#initclip` has run.
    initialised: BTreeSet<CharacterId>,
    #[serde(skip)]
    movie: Option<Arc<Movie>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Quality {
    Low,
    Medium,
    #[default]
    High,
    Best,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stage {
    pub bounds: Bounds,
    pub background: Option<Rgba>,
    pub quality: Quality,
    /// What scripts have set and can read back, which changes nothing here.
    pub(crate) stored: BTreeMap<String, Value>,
}

/// What a host may turn off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switches {
    pub actions: bool,
    pub buttons: bool,
    pub sound: bool,
    /// Whether the first level begins again after its last frame.
    pub loops: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { actions: true, buttons: true, sound: true, loops: true }
    }
}

/// What a movie asks of its host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Url {
        url: Text,
        window: Text,
    },
    /// `fscommand`
    Command {
        name: Text,
        argument: Text,
    },
    /// A call of a function that the host made.
    Callback {
        number: u32,
        this: Value,
        args: Vec<Value>,
    },
    Xml {
        url: Text,
        window: Text,
        xml: Text,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Player {
    pub stage: Stage,
    pub switches: Switches,
    /// Its seed.
    identity: u64,
    pub(crate) heap: Heap,
    pub(crate) thread: Thread,
    pub(crate) random: Random,
    /// Of the first level's movie.
    pub(crate) first_version: u8,
    pub(crate) most_calls: u16,
    /// From then on an empty clip has other bounds.
    pub(crate) has_met_version_8: bool,
    movies: Vec<Loaded>,
    /// From the lowest.
    levels: Vec<NodeId>,
    /// Every clip, oldest first. The newest moves first in each frame.
    running: Vec<NodeId>,
    node_count: u32,
    /// For names such as `instance4`.
    unnamed_count: u32,
    queues: events::Queues,
    pub(crate) clock: clock::Clock,
    /// By export name, in lower case unless the movie's version tells cases apart.
    pub(crate) classes: [BTreeMap<Text, ObjectId>; 2],
    pub(crate) devices: input::Devices,
    pub(crate) loads: loading::Loads,
    pub(crate) sounds: sound::Sounds,
    bindings: Vec<text::Binding>,
    /// By file name.
    pub(crate) shared: BTreeMap<Text, ObjectId>,
    messages: VecDeque<Message>,
    /// What the host refers to.
    held: BTreeSet<ObjectId>,
    #[serde(skip)]
    shown: Items,
    #[serde(skip)]
    is_shown_current: bool,
}

impl Index<ObjectId> for Player {
    type Output = Object;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object {
        &self.heap[id]
    }
}

impl IndexMut<ObjectId> for Player {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.heap[id]
    }
}

impl Index<NodeId> for Player {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        if let Kind::Node(node) = &self.heap[id.0].kind { node } else { Node::nowhere() }
    }
}

impl IndexMut<NodeId> for Player {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        self.is_shown_current = false;
        let kind = &mut self.heap[id.0].kind;
        loop {
            match kind {
                Kind::Node(node) => return node,
                _ => *kind = Kind::Node(Box::new(Node::nowhere().clone())),
            }
        }
    }
}

impl Player {
    pub(crate) fn source(&self, id: MovieId) -> Source {
        self.movies.get(usize::from(id.0)).map(|loaded| loaded.source.clone()).unwrap_or_default()
    }

    pub(crate) fn first_source(&self) -> &str {
        self.movies.first().map_or("", |loaded| &loaded.source)
    }

    pub(crate) fn movie_id(&mut self, source: &Source) -> MovieId {
        let known = self.movies.iter().position(|loaded| loaded.source == *source);
        if known.is_none() && self.movies.len() < limits::MOVIES {
            self.movies.push(Loaded {
                source: source.clone(),
                is_absent: source.is_empty(),
                initialised: BTreeSet::new(),
                movie: None,
            });
        }
        MovieId(known.unwrap_or(self.movies.len() - 1) as u16)
    }

    pub(crate) fn send(&mut self, message: Message) {
        if self.messages.len() < limits::WAITING {
            self.messages.push_back(message);
        }
    }

    /// The next thing that the movie has asked of its host.
    pub fn take_message(&mut self) -> Option<Message> {
        self.messages.pop_front()
    }

    /// Keeps an object for as long as the host refers to it.
    pub fn hold(&mut self, id: ObjectId) {
        self.held.insert(id);
    }

    /// Lets go of all but these.
    pub fn hold_only(&mut self, ids: impl IntoIterator<Item = ObjectId>) {
        self.held = ids.into_iter().collect();
    }

    pub fn byte_size(&self) -> usize {
        self.heap.byte_size()
    }

    fn sweep(&mut self) {
        let mut roots: Vec<_> = self.levels.iter().chain(&self.running).map(|node| node.0).collect();
        roots.extend(
            self.classes.iter().flat_map(BTreeMap::values).chain(self.shared.values()).chain(&self.held),
        );
        roots.extend(
            self.bindings
                .iter()
                .flat_map(|it| [Some(it.field.0), it.variable.as_ref().map(|it| it.0)])
                .flatten(),
        );
        for message in &self.messages {
            if let Message::Callback { this, args, .. } = message {
                roots.extend(args.iter().chain([this]).filter_map(Value::id));
            }
        }
        self.thread.add_references(&mut roots);
        self.queues.add_references(&mut roots);
        self.clock.add_references(&mut roots);
        self.devices.add_references(&mut roots);
        self.loads.add_references(&mut roots);
        self.sounds.add_references(&mut roots);
        self.heap.sweep(roots);
    }

    /// Refuses a saved state whose display list is no tree.
    pub fn validate(&self) -> Result<()> {
        let is_sound = self.heap.ids().filter_map(|id| self.as_node(id)).all(|node| {
            let parts: Vec<_> = self[node].parts().collect();
            self.lineage(node).count() <= limits::NESTING
                && parts.iter().all(|&part| self[part].parent == Some(node))
                && parts.iter().collect::<BTreeSet<_>>().len() == parts.len()
        });
        if is_sound { Ok(()) } else { Err(Error::damaged("a saved Flash movie's display list is tangled")) }
    }
}

impl Machine<'_> {
    pub(crate) fn movie(&mut self, id: MovieId) -> Arc<Movie> {
        let index = usize::from(id.0);
        let movie = match self.movies.get(index) {
            Some(Loaded { movie: Some(movie), .. }) => return movie.clone(),
            Some(Loaded { source, is_absent: false, .. }) => {
                let source = source.clone();
                self.library.movie(&source)
            }
            _ => Arc::default(),
        };
        self.movies.get_mut(index).into_iter().for_each(|loaded| loaded.movie = Some(movie.clone()));
        movie
    }
}
