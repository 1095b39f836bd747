//! What clips, buttons and fields all have: `_x` and its like, and the names that lead to other nodes.

use crate::script::builtins::{Builder, Core};
use crate::script::heap::same_name;
use crate::script::number::{truncated, wrapping_integer};
use crate::script::{Call, Done, Machine, Value};
use crate::units::{Bounds, Matrix, pixels, twips};
use crate::world::Quality;
use crate::world::node::{Content, NodeId, NodeKind, SCRIPT_DEPTHS};

macro_rules! properties {
    ($($variant:ident $name:literal),*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum DisplayProperty { $($variant),* }

        /// As `getProperty` numbers them.
        const PROPERTIES: &[(DisplayProperty, &str)] = &[$((DisplayProperty::$variant, $name)),*];
    };
}

properties! {
    X "_x", Y "_y", XScale "_xscale", YScale "_yscale", CurrentFrame "_currentframe", TotalFrames "_totalframes",
    Alpha "_alpha", Visible "_visible", Width "_width", Height "_height", Rotation "_rotation", Target "_target",
    FramesLoaded "_framesloaded", Name "_name", DropTarget "_droptarget", Url "_url", HighQuality "_highquality",
    FocusRect "_focusrect", SoundBufferTime "_soundbuftime", Quality "_quality", XMouse "_xmouse", YMouse "_ymouse"
}

const QUALITIES: [(Quality, &str); 4] =
    [(Quality::Low, "LOW"), (Quality::Medium, "MEDIUM"), (Quality::High, "HIGH"), (Quality::Best, "BEST")];

impl DisplayProperty {
    /// In any case, whatever the version.
    pub fn named(name: &str) -> Option<Self> {
        name.starts_with('_')
            .then(|| PROPERTIES.iter().find(|it| it.1.eq_ignore_ascii_case(name)))
            .flatten()
            .map(|it| it.0)
    }

    pub fn numbered(index: f64) -> Option<Self> {
        PROPERTIES.get(index as usize).filter(|_| index > -1.0).map(|it| it.0)
    }

    fn axis(self) -> usize {
        matches!(self, Self::Y | Self::YScale | Self::Height | Self::YMouse).into()
    }
}

fn size(bounds: Option<Bounds>) -> [f64; 2] {
    bounds.map_or([0.0; 2], |bounds| [bounds.width(), bounds.height()].map(pixels))
}

impl Machine<'_> {
    /// What a name such as `_level1` means, if it is such a name.
    pub(crate) fn level_named(&self, name: &str) -> Option<Value> {
        let (prefix, rest) = name.split_at_checked(6)?;
        let end = rest
            .char_indices()
            .find(|&(at, it)| !it.is_ascii_digit() && (at, it) != (0, '-'))
            .map_or(rest.len(), |(at, _)| at);
        let is_level = ["_level", "_flash"].iter().any(|known| same_name(known, prefix, self.is_exact()));
        is_level.then(|| self.level(wrapping_integer(&rest[..end], 10).unwrap_or(0)).into())
    }

    /// A child that scripts cannot reach stands for its parent.
    pub(crate) fn child_value(&self, parent: NodeId, name: &str) -> Option<Value> {
        self.child_named(parent, name).map(|child| self.reachable(child).into())
    }

    pub(crate) fn reachable(&self, node: NodeId) -> NodeId {
        let is_reached = |&node: &NodeId| match self[node].kind {
            NodeKind::Clip(_) => true,
            NodeKind::Art => false,
            _ => self.version() >= 6,
        };
        self.lineage(node).find(is_reached).unwrap_or(node)
    }

    fn path_name(&self, node: NodeId, name: &str) -> Option<Value> {
        let is = |known| same_name(known, name, self.is_exact());
        match self.version() {
            _ if !name.starts_with('_') => None,
            5.. if is("_root") => Some(self.root_of(node).into()),
            5.. if is("_parent") => Some(self[node].parent.map(|parent| self.reachable(parent)).into()),
            6.. if is("_global") => Some(self.core(Core::Global).into()),
            5.. => self.level_named(name),
            _ => None,
        }
    }

    pub(crate) fn node_has(&self, node: NodeId, name: &str) -> bool {
        DisplayProperty::named(name).is_some()
            || self.child_named(node, name).is_some()
            || self.path_name(node, name).is_some()
    }

    pub(crate) fn member_of_node(&mut self, node: NodeId, name: &str) -> Option<Value> {
        self.count(self[node].children.len() / 8);
        let found = self.path_name(node, name).or_else(|| self.child_value(node, name));
        found.or_else(|| Some(self.display_property(node, DisplayProperty::named(name)?)))
    }

    /// A field's `_x` and `_y` are those of its box.
    fn corner(&mut self, node: NodeId) -> [i32; 2] {
        let bounds = self.layout(node).bounds;
        Matrix { shift: [0, 0], ..self[node].matrix }.apply([bounds.left, bounds.top])
    }

    /// Before version 6, and for a level, `_focusrect` is the stage's.
    fn has_stage_focus_rect(&self, node: NodeId) -> bool {
        self.version() < 6 || self[node].parent.is_none()
    }

    pub(crate) fn display_property(&mut self, node: NodeId, property: DisplayProperty) -> Value {
        use DisplayProperty::*;
        let (axis, content) = (property.axis(), self[node].clip().map(|clip| &clip.content));
        match property {
            X | Y => pixels(self[node].matrix.shift[axis].wrapping_add(self.corner(node)[axis])).into(),
            XScale | YScale => self[node].pose().scales[axis].into(),
            Rotation => self[node].pose().rotation.into(),
            Width | Height => size(self.bounds(node, self[node].matrix))[axis].into(),
            XMouse | YMouse => pixels(self.to_local(node, self.devices.mouse)[axis]).into(),
            Alpha => (f64::from(self[node].tint.times[3]) / 2.56).into(),
            Visible => (!self[node].is_hidden).into(),
            CurrentFrame => content.map(|_| self[node].frame()).into(),
            TotalFrames | FramesLoaded => match content {
                None => Value::Undefined,
                Some(Content::Failed) if property == FramesLoaded => (-1).into(),
                Some(Content::Failed) => 0.into(),
                Some(Content::Picture(..)) => 1.into(),
                Some(Content::Empty) => {
                    i32::from(self[node].clip().is_some_and(|it| !it.was_replaced)).into()
                }
                Some(_) if property == TotalFrames => self.timeline(node).declared_frames.into(),
                Some(_) => Some(self.timeline(node)).map(|it| it.length().min(it.declared_frames)).into(),
            },
            Target => self.slash_path_of(node).into(),
            Name => self[node].name.clone().unwrap_or_default().into(),
            DropTarget => match &self.devices.drop {
                Some((dragged, path)) if *dragged == node => path.as_str().into(),
                _ => (self.version() >= 6).then_some("").into(),
            },
            Url => self.url_of(node).into(),
            HighQuality => (self.stage.quality as i32 - 1).max(0).into(),
            Quality => QUALITIES[self.stage.quality as usize].1.into(),
            SoundBufferTime => self.stage.stored.get("_soundbuftime").cloned().unwrap_or(5.into()),
            FocusRect if self.has_stage_focus_rect(node) => {
                let is_on = self.stage.stored.get("_focusrect") != Some(&false.into());
                if self.version() < 6 { i32::from(is_on).into() } else { is_on.into() }
            }
            FocusRect => Value::or_null(self[node].stored.get("_focusrect").cloned()),
        }
    }

    /// Flash converts a value even where it has no use for it, and `valueOf` can tell.
    pub(crate) fn convert_in_vain(&mut self, property: DisplayProperty, value: &Value) -> Done<()> {
        use DisplayProperty::*;
        match property {
            Target | DropTarget | Url | FocusRect => Ok(()),
            Name | Quality => self.text(value).map(drop),
            _ => self.number(value).map(drop),
        }
    }

    /// A turned node's other scale changes too.
    fn set_size(&mut self, node: NodeId, axis: usize, wanted: f64) {
        let mut pose = self[node].pose();
        if self[node].field().is_some() {
            let (mut bounds, side) =
                (self.layout(node).bounds, twips((wanted * 100.0 / pose.scales[axis]).abs()));
            *[&mut bounds.right, &mut bounds.bottom][axis] =
                [bounds.left, bounds.top][axis].saturating_add(side);
            self.change_field(node, |field| field.bounds = bounds);
            return self[node].is_moved_by_script = true;
        }
        let own = size(self.bounds(node, Matrix::default()));
        let (sin, cos) = libm::sincos(pose.rotation.to_radians());
        let (sin, cos, along, across) = (sin.abs(), cos.abs(), own[axis], own[1 - axis]);
        if sin > 1e-9 {
            pose.scales[1 - axis] = (sin * along * pose.scales[axis] + cos * across * pose.scales[1 - axis])
                / (sin * along + cos * across);
        }
        pose.scales[axis] = 100.0 * wanted / (cos * along + sin * across);
        pose.scales = pose.scales.map(|scale| if scale.is_finite() { scale } else { 0.0 });
        self[node].set_pose(pose);
    }

    pub(crate) fn set_display_property(
        &mut self,
        node: NodeId,
        property: DisplayProperty,
        value: &Value,
    ) -> Done<()> {
        use DisplayProperty as P;
        match property {
            P::Name => self[node].name = Some(self.text(value)?),
            P::Quality => {
                let name = self.text(value)?;
                self.stage.quality = QUALITIES
                    .iter()
                    .find(|it| it.1.eq_ignore_ascii_case(&name))
                    .map_or(self.stage.quality, |it| it.0);
            }
            P::FocusRect if !self.has_stage_focus_rect(node) => {
                let is_on = Value::or_null(value.something().map(|value| self.truth(value)));
                self[node].stored.insert("_focusrect".into(), is_on);
            }
            P::Target | P::DropTarget | P::Url => {}
            _ => {
                let number = value.something().map(|value| self.number(value)).transpose()?;
                number
                    .filter(|number| !number.is_nan())
                    .into_iter()
                    .for_each(|number| self.set_display_number(node, property, number));
            }
        }
        Ok(())
    }

    fn set_display_number(&mut self, node: NodeId, property: DisplayProperty, number: f64) {
        use DisplayProperty as P;
        let (axis, mut pose) = (property.axis(), self[node].pose());
        match property {
            P::X | P::Y => {
                self[node].matrix.shift[axis] =
                    truncated(number * 20.0).wrapping_sub(self.corner(node)[axis]);
                self[node].is_moved_by_script = true;
            }
            P::XScale | P::YScale => {
                pose.scales[axis] = number;
                self[node].set_pose(pose);
            }
            P::Rotation => {
                let turn = number % 360.0;
                pose.rotation = if turn.abs() > 180.0 { turn - 360.0_f64.copysign(turn) } else { turn };
                self[node].set_pose(pose);
            }
            P::Width | P::Height => self.set_size(node, axis, number),
            P::Alpha => {
                (self[node].tint.times[3], self[node].is_moved_by_script) =
                    (truncated(number * 2.56) as i16, true)
            }
            P::Visible => self[node].is_hidden = number == 0.0,
            P::HighQuality if number == 0.0 => self.stage.quality = Quality::Low,
            P::HighQuality => self.stage.quality = if number > 1.5 { Quality::Best } else { Quality::High },
            P::SoundBufferTime => {
                _ = self.stage.stored.insert("_soundbuftime".into(), truncated(number).into())
            }
            P::FocusRect => _ = self.stage.stored.insert("_focusrect".into(), (number != 0.0).into()),
            _ => {}
        }
    }
}

/// A method or a getter that gives undefined unless it is called on a node.
pub(super) fn of_node<R>(
    act: impl Fn(&mut Machine<'_>, NodeId, &Call<'_>) -> Done<R> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<R>> + Send + Sync + 'static {
    move |m, call| m.as_node(call.this).map(|node| act(m, node, call)).transpose()
}

/// The same for a setter.
pub(super) fn to_node(
    act: impl Fn(&mut Machine<'_>, NodeId, &Value) -> Done<()> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<()> + Send + Sync + 'static {
    move |m, call| m.as_node(call.this).map_or(Ok(()), |node| act(m, node, call.arg(0)))
}

pub(super) fn add_depth(b: &mut Builder<'_>) {
    b.method("getDepth", of_node(|m, node, _| Ok(m[node].depth.wrapping_sub(SCRIPT_DEPTHS))));
}

/// A property that is a hint to Flash's own renderer or keyboard handling. It is kept, and changes nothing.
pub(super) fn add_stored(b: &mut Builder<'_>, name: &'static str, usual: Value) {
    let like = usual.clone();
    let set = to_node(move |m, node, value| {
        let value = match like {
            Value::Bool(_) => m.truth(value).into(),
            Value::Text(_) => m.text(value)?.chars().take(64).collect::<String>().into(),
            Value::Number(_) => m.number(value)?.into(),
            _ => value.something().map(|value| m.integer(value)).transpose()?.into(),
        };
        m[node].stored.insert(name.into(), value);
        Ok(())
    });
    b.accessor(name, of_node(move |m, node, _| Ok(m[node].stored.get(name).unwrap_or(&usual).clone())), set);
}
