//! Variables: the chain of scopes, and paths with slashes, dots and colons.

use super::builtins::Core;
use super::heap::same_name;
use super::{Done, Kind, Machine, ObjectId, Value};
use crate::limits;
use crate::world::node::{Life, NodeId, NodeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    With,
    Local,
    Timeline,
    Global,
}

/// A place in the chain of scopes. It borrows nothing, since a getter may run at each step.
struct Scopes {
    next: Option<ObjectId>,
    timeline: Option<NodeId>,
    global: Option<ObjectId>,
    steps: usize,
}

impl Scopes {
    fn of(m: &Machine<'_>) -> Self {
        let place = m.thread.frames.last().map(|frame| &frame.place);
        let timeline = Some(place.map_or_else(|| m.first_level(), |place| place.timeline));
        Self {
            next: place.and_then(|place| place.scope),
            timeline,
            global: Some(m.core(Core::Global)),
            steps: 0,
        }
    }

    fn next(&mut self, m: &Machine<'_>) -> Option<(ObjectId, Role)> {
        self.steps += 1;
        if let Some(id) = self.next.take().filter(|_| self.steps < limits::CHAIN)
            && let Kind::Scope { outer, with } = m[id].kind
        {
            self.next = outer;
            return Some(with.map_or((id, Role::Local), |object| (object, Role::With)));
        }
        let timeline = self.timeline.take().map(|clip| (clip.0, Role::Timeline));
        timeline.or_else(|| self.global.take().map(|global| (global, Role::Global)))
    }
}

/// Which words begin a path without being looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keywords {
    None,
    Root,
    RootAndThis,
}

/// A path's object and the name of the variable in it.
fn split(path: &str, has_dots: bool) -> Option<(&str, &str)> {
    let at = path.bytes().rposition(|byte| byte == b':' || has_dots && byte == b'.')?;
    Some((&path[..at], &path[at + 1..]))
}

impl Machine<'_> {
    fn this(&self) -> Value {
        self.thread.frames.last().map(|frame| frame.this.clone()).unwrap_or_default()
    }

    /// The object at a path such as `/a/b`, `../a` or `_root.a.b`.
    fn follow(
        &mut self,
        root: NodeId,
        start: ObjectId,
        path: &str,
        keywords: Keywords,
    ) -> Done<Option<ObjectId>> {
        self.work(path.len() / 8)?;
        let is_modern = self.version() >= 5;
        let (mut object, mut rest) = path.strip_prefix('/').map_or((start, path), |rest| (root.0, rest));
        let (mut has_slashes, mut is_first) = (rest.len() < path.len(), rest.len() == path.len());
        while !rest.is_empty() {
            rest = if is_modern { rest.trim_start_matches(':') } else { rest };
            let is_up = rest == ".." || rest.starts_with("../") || is_modern && rest.starts_with("..:");
            let ends = |byte: u8| byte == b'/' || is_modern && (byte == b':' || byte == b'.' && !has_slashes);
            let (name, after) =
                rest.split_at(if is_up { 2 } else { rest.bytes().position(ends).unwrap_or(rest.len()) });
            (has_slashes, rest) = (has_slashes || after.starts_with('/'), after.get(1..).unwrap_or_default());
            let node = self.as_node(object);
            let next = match name {
                _ if is_up => node.and_then(|node| self[node].parent).into(),
                "this" if is_modern && keywords == Keywords::RootAndThis => self.this(),
                "_root" if is_modern && is_first && keywords >= Keywords::Root => {
                    self.root_of(self.base()).into()
                }
                // In a path a child comes before a variable of the same name.
                _ => match self
                    .level_named(name)
                    .filter(|_| is_first)
                    .or_else(|| self.child_value(node?, name))
                {
                    Some(found) => found,
                    None => self.get(object, name)?,
                },
            };
            let Some(next) = self.object(&next) else { return Ok(None) };
            (object, is_first) = (next, false);
        }
        Ok(Some(object))
    }

    /// The first scope from which `path` leads to an object that passes `test`.
    fn follow_in_scopes(
        &mut self,
        start: NodeId,
        path: &str,
        test: impl Fn(&mut Self, ObjectId) -> bool,
    ) -> Done<Option<ObjectId>> {
        let (root, mut scopes) = (self.root_of(start), Scopes::of(self));
        while let Some((scope, _)) = scopes.next(self) {
            if let Some(found) =
                self.follow(root, scope, path, Keywords::RootAndThis)?.filter(|&found| test(self, found))
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A clip, button or field, or a path to one from `start`.
    pub(crate) fn find_node(
        &mut self,
        start: NodeId,
        target: &Value,
        may_be_empty: bool,
    ) -> Done<Option<NodeId>> {
        if let Some(node) = self.object(target).and_then(|id| self.as_node(id)) {
            return Ok(Some(node));
        }
        let path = self.text(target)?;
        if path.is_empty() && !may_be_empty {
            return Ok(None);
        }
        Ok(self.follow(self.root_of(start), start.0, &path, Keywords::Root)?.and_then(|id| self.as_node(id)))
    }

    /// The object and the name that a variable's or a frame's path means.
    pub(crate) fn locate<'p>(&mut self, start: NodeId, path: &'p str) -> Done<Option<(ObjectId, &'p str)>> {
        let Some((owner, name)) = split(path, true) else { return Ok(Some((start.0, path))) };
        Ok(self.follow_in_scopes(start, owner, |_, _| true)?.map(|owner| (owner, name)))
    }

    /// A plain name's value, and the scope that has it.
    pub(super) fn look_up(&mut self, name: &str) -> Done<(Value, Option<ObjectId>)> {
        let (version, mut scopes, mut lost) = (self.version(), Scopes::of(self), None);
        let is_local =
            || scopes.next.is_some_and(|it| matches!(self[it].kind, Kind::Scope { with: None, .. }));
        if version >= 5 && same_name(name, "this", version >= 7 || version == 5 && is_local()) {
            return Ok((self.this(), None));
        }
        while let Some((scope, _)) = scopes.next(self) {
            if self.has(scope, name) {
                return Ok((self.get(scope, name)?, Some(scope)));
            }
            if self.as_node(scope).is_some_and(|node| self[node].life == Life::Gone)
                && self.own(scope, name).is_some()
            {
                lost = Some(scope);
            }
        }
        // What a removed clip had is sought in the root.
        lost.map_or(Ok((Value::Undefined, None)), |_| {
            Ok((self.get(self.root_of(self.base()).0, name)?, lost))
        })
    }

    pub(crate) fn variable(&mut self, path: &str) -> Done<(Value, Option<ObjectId>)> {
        let (is_modern, start) = (self.version() >= 5, self.target_or_root());
        match split(path, is_modern) {
            Some(("", _)) => return Ok((Value::Undefined, None)),
            Some((owner, name)) => {
                let owner = self.follow_in_scopes(start, owner, |m, owner| m.has(owner, name))?;
                return Ok((
                    owner.map(|owner| self.get(owner, name)).transpose()?.unwrap_or_default(),
                    owner,
                ));
            }
            None if is_modern && path.contains('/') => {
                let (root, mut scopes) = (self.root_of(start), Scopes::of(self));
                while let Some((scope, _)) = scopes.next(self) {
                    if let Some(found) = self.follow(root, scope, path, Keywords::None)? {
                        return Ok((found.into(), None));
                    }
                }
            }
            None => {}
        }
        self.look_up(path)
    }

    pub(crate) fn set_variable(&mut self, path: &str, value: Value) -> Done<()> {
        if split(path, true).is_some() {
            let found = self.locate(self.target_or_root(), path)?;
            return found.map_or(Ok(()), |(owner, name)| self.set(owner, name, value));
        }
        if path == "this" && self.version() >= 5 {
            self.thread.frames.last_mut().into_iter().for_each(|frame| frame.this = value.clone());
            return Ok(());
        }
        let mut scopes = Scopes::of(self);
        while let Some((scope, role)) = scopes.next(self) {
            let is_gone = self.as_node(scope).is_some_and(|node| self[node].life == Life::Gone);
            if !is_gone && (matches!(role, Role::Timeline | Role::Global) || self.has(scope, path)) {
                return self.set(scope, path, value);
            }
        }
        Ok(())
    }

    /// The function's variables, or else the timeline's.
    pub(crate) fn locals(&self) -> ObjectId {
        let mut scopes = Scopes::of(self);
        std::iter::from_fn(|| scopes.next(self))
            .find(|(_, role)| *role != Role::With)
            .map_or(ObjectId::NOWHERE, |it| it.0)
    }

    /// `var`. Without a value, a variable that exists is left alone.
    pub(super) fn declare(&mut self, name: &str, value: Option<Value>) -> Done<()> {
        let mut scopes = Scopes::of(self);
        if self.as_node(self.locals()).is_some() && split(name, true).is_some() {
            let is_new = value.is_some() || self.variable(name)?.1.is_none();
            return if is_new { self.set_variable(name, value.unwrap_or_default()) } else { Ok(()) };
        }
        while let Some((scope, role)) = scopes.next(self) {
            if value.is_none() && self.has(scope, name) {
                break;
            }
            if role != Role::With || self.own(scope, name).is_some() {
                return self.set(scope, name, value);
            }
        }
        Ok(())
    }

    pub(super) fn delete_variable(&mut self, path: &str) -> Done<bool> {
        if let Some((owner, name)) = split(path, true) {
            let owner = self.variable(owner)?.0;
            if owner.id().is_none() && !owner.is_nothing() {
                self.trace(
                    "Parameters of primitive types are no longer coerced into the required type - Object.",
                );
            }
            return Ok(self.object(&owner).is_some_and(|owner| self.delete(owner, name)));
        }
        let mut scopes = Scopes::of(self);
        while let Some((scope, _)) = scopes.next(self) {
            if self.has(scope, path) {
                return Ok(self.delete(scope, path));
            }
        }
        Ok(false)
    }

    /// With no target, variables are the root's and timeline actions do nothing.
    pub(super) fn aim(&mut self, target: Option<NodeId>) {
        let target = target.filter(|&target| self[target].life != Life::Gone);
        let timeline = target.unwrap_or_else(|| self.root_of(self.base()));
        if let Some(frame) = self.thread.frames.last_mut() {
            (frame.target, frame.place.timeline) = (target, timeline);
        }
    }

    /// `tellTarget`
    pub(super) fn tell_target(&mut self, path: &str) -> Done<()> {
        let base = self.base();
        let target = self.find_node(base, &path.into(), true)?.filter(|_| !self.has_lost_base());
        self.aim(target);
        Ok(())
    }

    /// A frame's number, label or path, as the clip and the number.
    pub(crate) fn find_frame(&mut self, start: NodeId, frame: &Value) -> Done<Option<(NodeId, i32)>> {
        if let Value::Number(number) = frame
            && number.fract() == 0.0
        {
            return Ok(Some((start, super::number::wrapped(*number))));
        }
        let path = self.text(frame)?;
        let found = self.locate(start, &path)?.and_then(|(owner, name)| Some((self.as_node(owner)?, name)));
        let Some((clip, name)) = found.filter(|(clip, _)| matches!(self[*clip].kind, NodeKind::Clip(_)))
        else {
            return Ok(None);
        };
        let number = name.parse().ok().filter(|it: &f64| it.is_finite()).map(super::number::wrapped);
        Ok(number.or_else(|| self.timeline(clip).labelled(name).map(i32::from)).map(|number| (clip, number)))
    }
}
