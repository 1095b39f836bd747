//! The display list as a tree: finding, making, moving and removing nodes.

use greenroom_core::Error;
use swf::ClipEventFlag;

use super::events::Event;
use super::node::{Clip, Content, LAST_DEPTH, Life, Node, NodeId, NodeKind, SCRIPT_DEPTHS};
use super::text::Field;
use super::{MovieId, Player};
use crate::format::timeline::Place;
use crate::format::{Character, CharacterId, Text};
use crate::library::Asset;
use crate::limits;
use crate::script::builtins::built_in;
use crate::script::heap::same_name;
use crate::script::thread::Returns;
use crate::script::{Done, Kind, Machine, Object, ObjectId, flags};

/// What making a node counts for, in instructions.
const NODE_COST: usize = 20;

impl Player {
    #[inline]
    pub(crate) fn as_node(&self, id: ObjectId) -> Option<NodeId> {
        matches!(self[id].kind, Kind::Node(_)).then_some(NodeId(id))
    }

    /// Itself, then its parents.
    pub(crate) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self[node].parent).take(limits::NESTING + 1)
    }

    pub(crate) fn level(&self, number: i32) -> Option<NodeId> {
        self.levels.iter().copied().find(|&level| self[level].depth == number)
    }

    pub(crate) fn first_level(&self) -> NodeId {
        self.level(0).unwrap_or(NodeId(ObjectId::NOWHERE))
    }

    /// `_root`
    pub(crate) fn root_of(&self, node: NodeId) -> NodeId {
        let is_root = |&node: &NodeId| {
            self[node].parent.is_none() || self[node].clip().is_some_and(|clip| clip.locks_root)
        };
        self.lineage(node).find(is_root).unwrap_or(node)
    }

    /// With slashes, or with dots.
    fn path(&self, node: NodeId, separator: &str) -> String {
        let name = |node: NodeId| match self[node].parent {
            Some(_) => self[node].name.as_deref().unwrap_or_default().to_owned(),
            None => format!("_level{}", self[node].depth),
        };
        self.lineage(node).map(name).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join(separator)
    }

    pub(crate) fn path_of(&self, node: NodeId) -> String {
        self.path(node, ".")
    }

    /// `_target`
    pub(crate) fn slash_path_of(&self, node: NodeId) -> String {
        match self.path(node, "/") {
            path if path == "_level0" => "/".into(),
            path => path.strip_prefix("_level0").map(String::from).unwrap_or(path),
        }
    }

    pub(crate) fn child_at(&self, parent: NodeId, depth: i32) -> Option<NodeId> {
        let children = &self[parent].children;
        children.binary_search_by_key(&depth, |&child| self[child].depth).ok().map(|index| children[index])
    }

    fn insert(&mut self, parent: NodeId, child: NodeId) {
        let index = self[parent].children.partition_point(|&other| self[other].depth <= self[child].depth);
        self[parent].children.insert(index, child);
    }

    fn move_to_depth(&mut self, node: NodeId, depth: i32) {
        self[node].depth = depth;
        match self[node].parent {
            Some(parent) => {
                self[parent].children.retain(|&child| child != node);
                self.insert(parent, node);
            }
            None => self.sort_levels(),
        }
    }

    fn sort_levels(&mut self) {
        let mut levels = std::mem::take(&mut self.levels);
        levels.sort_by_key(|&level| self[level].depth);
        self.levels = levels;
    }

    pub(crate) fn swap_depths(&mut self, node: NodeId, depth: i32) {
        let (Some(parent), before) = (self[node].parent, self[node].depth) else { return };
        if depth == before || !(0..=LAST_DEPTH).contains(&depth) {
            return;
        }
        for (moved, to) in
            self.child_at(parent, depth).map(|other| (other, before)).into_iter().chain([(node, depth)])
        {
            self.move_to_depth(moved, to);
            self[moved].is_moved_by_script = true;
        }
    }

    /// `setMask`. A node has one mask at most, and masks one node at most.
    pub(crate) fn set_mask(&mut self, node: NodeId, mask: Option<NodeId>) {
        for end in [Some(node), mask].into_iter().flatten() {
            if let Some(other) = self[end].mask.take() {
                self[other].masked = None;
            }
            if let Some(other) = self[end].masked.take() {
                self[other].mask = None;
            }
        }
        if let Some(mask) = mask.filter(|&mask| mask != node) {
            (self[node].mask, self[mask].masked, self[mask].masks_to) = (Some(mask), Some(node), None);
        }
    }
}

impl Machine<'_> {
    pub(crate) fn child_named(&self, parent: NodeId, name: &str) -> Option<NodeId> {
        let is_exact = self.is_exact();
        let is_named =
            |&child: &NodeId| self[child].name.as_ref().is_some_and(|own| same_name(own, name, is_exact));
        self[parent].children.iter().copied().find(is_named)
    }

    /// The node itself, or if that has been removed, whatever has its path now.
    pub(crate) fn living(&self, node: NodeId) -> Option<NodeId> {
        if self[node].life != Life::Gone {
            return Some(node);
        }
        let mut lineage: Vec<_> = self.lineage(node).collect();
        let level = self.level(self[lineage.pop()?].depth)?;
        lineage.into_iter().rev().try_fold(level, |parent, former| {
            let name =
                if self[former].life == Life::Gone { &self[former].first_name } else { &self[former].name };
            self.child_named(parent, name.as_ref()?)
        })
    }

    /// Gives it an object and a name, but no place on the list.
    fn add_node(&mut self, mut node: Node) -> Option<NodeId> {
        let nesting = node.parent.map_or(0, |parent| self.lineage(parent).count());
        self.count(NODE_COST + node.parent.map_or(0, |parent| self[parent].children.len() / 64));
        if self.node_count as usize >= limits::NODES || nesting >= limits::NESTING {
            let (most, deepest) = (limits::NODES, limits::NESTING);
            self.output.report(Error::too_large(format!(
                "a Flash movie has over {most} objects, or nests them over {deepest} deep"
            )));
            return None;
        }
        self.node_count += 1;
        let prototype = match node.kind {
            NodeKind::Art => None,
            NodeKind::Clip(_) => Some("MovieClip.prototype"),
            NodeKind::Button(..) => Some("Button.prototype"),
            NodeKind::Field(_) => Some("TextField.prototype"),
            NodeKind::Video(_) => Some("Video.prototype"),
        };
        if node.name.is_none()
            && node.parent.is_some()
            && !matches!(node.kind, NodeKind::Art | NodeKind::Video(_))
        {
            self.unnamed_count = self.unnamed_count.wrapping_add(1);
            node.name = Some(format!("instance{}", self.unnamed_count).into());
        }
        node.first_name = node.name.clone();
        self.heap.note_bytes(node.byte_size());
        let (version, kind) = (node.version, Kind::Node(Box::new(node)));
        Some(NodeId(self.heap.add(match prototype {
            Some(prototype) => Object::new(kind, built_in(prototype, version)),
            None => Object::bare(kind),
        })))
    }

    pub(crate) fn level_or_new(&mut self, number: i32) -> Option<NodeId> {
        self.level(number).or_else(|| {
            let (movie, version) = (self[self.base()].movie, self.version());
            let kind = NodeKind::Clip(Clip::default());
            let level = self.add_node(Node { kind, depth: number, movie, version, ..Node::default() })?;
            self.levels.push(level);
            self.sort_levels();
            self.running.push(level);
            Some(level)
        })
    }

    /// A node for a character, which may be imported.
    pub(super) fn node_of(&mut self, movie_id: MovieId, id: CharacterId) -> Option<Node> {
        let mut found = (movie_id, id, self.movie(movie_id));
        if let Some(Character::Import { .. }) = found.2.characters.get(&id) {
            let source = self.source(movie_id);
            let (Asset(source, id), movie) = self.library.home(Asset(source, id));
            found = (self.movie_id(&source), id, movie);
        }
        let (movie_id, id, movie) = found;
        let kind = match movie.characters.get(&id)? {
            Character::Shape(_) | Character::Morph(_) | Character::Text(_) | Character::Picture(_) => {
                NodeKind::Art
            }
            Character::Sprite(_) => NodeKind::Clip(Clip { content: Content::Sprite, ..Clip::default() }),
            Character::Button(_) => NodeKind::Button(Default::default(), Vec::new()),
            Character::Field(record) => NodeKind::Field(Box::new(self.field_of(record, movie_id))),
            Character::Video(bounds) => {
                self.unimplemented("Flash feature", "video");
                NodeKind::Video(*bounds)
            }
            Character::Font(_) | Character::Sound(_) | Character::Import { .. } => return None,
        };
        Some(Node { kind, movie: movie_id, version: movie.version, character: Some(id), ..Node::default() })
    }

    /// Makes what a timeline or a button places. It has yet to be listed and begun.
    pub(super) fn make_placed(&mut self, parent: NodeId, id: CharacterId, place: &Place) -> Option<NodeId> {
        let movie = self[parent].movie;
        let mut node = Node {
            parent: Some(parent),
            depth: place.depth.into(),
            name: place.name.clone(),
            masks_to: place.masks_to.filter(|&depth| depth > 0),
            ..self.node_of(movie, id)?
        };
        node.clip_mut().into_iter().for_each(|clip| clip.handlers = (movie, place.handlers.clone()));
        let node = self.add_node(node)?;
        self.apply(node, place);
        Some(node)
    }

    pub(super) fn add_placed(&mut self, parent: NodeId, id: CharacterId, place: &Place) {
        if let Some(node) = self.make_placed(parent, id, place) {
            self.insert(parent, node);
            if self[node].clip().is_some() {
                self.queue_construction(node);
            }
            self.begin_life(node);
        }
    }

    pub(super) fn apply(&mut self, node: NodeId, place: &Place) {
        let node = &mut self[node];
        if !node.is_moved_by_script {
            place.matrix.into_iter().for_each(|matrix| node.set_matrix(matrix));
            node.tint = place.tint.unwrap_or(node.tint);
            node.ratio = place.ratio.unwrap_or(node.ratio);
            node.blend = place.blend.unwrap_or(node.blend);
            place.filters.iter().for_each(|filters| node.filters.clone_from(filters));
        }
    }

    fn begin_life(&mut self, node: NodeId) {
        match self[node].kind {
            NodeKind::Clip(_) => {
                self.running.push(node);
                self.run_frame_of(node);
                self.bind_fields();
            }
            NodeKind::Button(..) => self.build_button(node),
            NodeKind::Field(_) => self.bind(node),
            NodeKind::Art | NodeKind::Video(_) => {}
        }
    }

    /// What `Object.registerClass` has tied to a clip's character.
    pub(super) fn class_of(&mut self, node: NodeId) -> Option<ObjectId> {
        let (movie, is_exact) = (self.movie(self[node].movie), self[node].version >= 7);
        let name = movie.export_name(self[node].character?)?;
        self.classes[usize::from(is_exact)]
            .get(&*if is_exact { name.to_string() } else { name.to_lowercase() })
            .copied()
    }

    /// Puts what a script has made in place of whatever is at its depth, and gives it the properties of `model`.
    pub(crate) fn attach(
        &mut self,
        parent: NodeId,
        node: Node,
        model: Option<ObjectId>,
    ) -> Done<Option<NodeId>> {
        self.work(0)?;
        self.child_at(parent, node.depth).into_iter().for_each(|old| self.remove(old));
        let Some(node) = self.add_node(Node { parent: Some(parent), is_made_by_script: true, ..node }) else {
            return Ok(None);
        };
        self.insert(parent, node);
        let class = self[node].clip().is_some().then(|| self.class_of(node)).flatten();
        if let Some(class) = class {
            let prototype = self.get(class, "prototype")?;
            self[node.0].properties.define("__proto__", prototype, flags::BUILT_IN);
        }
        self.begin_life(node);
        self.within(node, |m| {
            let mut names = model.map(|model| m.names(model)).unwrap_or_default();
            if class.is_some() {
                names.reverse();
            }
            for (name, model) in names.iter().zip(model.into_iter().cycle()) {
                let value = m.get(model, name)?;
                m.set(node.0, name, value)?;
            }
            match class {
                Some(class) => {
                    let call = m.construction_of(node.0, class, Vec::new());
                    m.invoke(call, Returns::Nothing)?;
                }
                None => m.queue_handlers(node, ClipEventFlag::INITIALIZE | ClipEventFlag::CONSTRUCT),
            }
            Ok(Some(node))
        })
    }

    pub(crate) fn attach_exported(
        &mut self,
        parent: NodeId,
        export: &str,
        name: Text,
        depth: i32,
        model: Option<ObjectId>,
    ) -> Done<Option<NodeId>> {
        let movie = self[parent].movie;
        let id = self.movie(movie).exported(export).filter(|_| (0..=LAST_DEPTH).contains(&depth));
        let Some(node) = id.and_then(|id| self.node_of(movie, id)) else { return Ok(None) };
        self.attach(parent, Node { name: Some(name), depth, ..node }, model)
    }

    /// An empty clip or a field, for a script of `parent`.
    pub(crate) fn blank_node(&self, parent: NodeId, kind: NodeKind, name: Text, depth: i32) -> Node {
        Node {
            kind,
            name: Some(name),
            depth,
            movie: self[parent].movie,
            version: self[parent].version,
            ..Node::default()
        }
    }

    pub(crate) fn duplicate(
        &mut self,
        original: NodeId,
        name: Text,
        depth: i32,
        model: Option<ObjectId>,
    ) -> Done<Option<NodeId>> {
        let old = self[original].clone();
        let Some(parent) =
            old.parent.filter(|&it| self[it].clip().is_some() && (0..=LAST_DEPTH).contains(&depth))
        else {
            return Ok(None);
        };
        let kind = old.field().map_or(NodeKind::Clip(Clip::default()), |_| {
            NodeKind::Field(Box::new(Field::new(Default::default())))
        });
        let fresh = old.character.and_then(|id| self.node_of(old.movie, id));
        let fresh = fresh.unwrap_or_else(|| self.blank_node(parent, kind, name.clone(), depth));
        let mut new = Node { name: Some(name), depth, matrix: old.matrix, tint: old.tint, ..fresh };
        if let Some((new, old)) = new.clip_mut().zip(old.clip()) {
            (new.handlers, new.drawing) = (old.handlers.clone(), old.drawing.clone());
        }
        self.attach(parent, new, model)
    }

    /// Scripts can remove only what lies at their own depths.
    pub(crate) fn remove_by_script(&mut self, node: NodeId) {
        if (SCRIPT_DEPTHS..LAST_DEPTH - 12).contains(&self[node].depth) && self[node].life == Life::Here {
            self.remove(node);
        }
    }

    fn hears_unload(&mut self, node: NodeId) -> bool {
        let Some(clip) = self[node].clip() else {
            return self[node].children.clone().into_iter().any(|it| self.hears_unload(it));
        };
        clip.handlers.1.iter().any(|handler| handler.events & ClipEventFlag::UNLOAD.bits() != 0)
            || self.has(node.0, "onUnload")
            || self[node].children.clone().into_iter().any(|child| self.hears_unload(child))
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        if self[node].life == Life::Here && self.within(node, |m| m.hears_unload(node)) {
            return self.begin_leaving(node);
        }
        if let Some(parent) = self[node].parent {
            self.count(self[parent].children.len() / 64);
            self[parent].children.retain(|&child| child != node);
        }
        self.end_life(node);
    }

    fn begin_leaving(&mut self, node: NodeId) {
        if self[node].life == Life::Here {
            self[node].children.clone().into_iter().for_each(|child| self.begin_leaving(child));
            let depth = !self[node].depth;
            self.move_to_depth(node, depth);
            self[node].life = Life::Leaving;
            self.notify(node, Event::UNLOAD);
            self.queues.leaving.push(node);
        }
    }

    /// Takes away all that a node holds, as before something is loaded into it.
    pub(super) fn empty(&mut self, node: NodeId) {
        self[node].parts().collect::<Vec<_>>().into_iter().for_each(|part| self.end_life(part));
        self[node].children.clear();
        if self[node].mask.or(self[node].masked).is_some() {
            self.set_mask(node, None);
        }
        if let Some(clip) = self[node].clip() {
            let is_movie = clip.content == Content::Movie;
            self.stop_sounds(|player, it| {
                it.owner.is_some_and(|owner| {
                    if is_movie {
                        player.lineage(owner).any(|it| it == node)
                    } else {
                        owner == node && it.is_stream()
                    }
                })
            });
            if self[node].life == Life::Here {
                self.notify(node, Event::UNLOAD);
            }
        }
    }

    pub(super) fn end_life(&mut self, node: NodeId) {
        if self[node].life != Life::Gone {
            self.empty(node);
            (self[node].life, self.node_count) = (Life::Gone, self.node_count.saturating_sub(1));
        }
    }
}
