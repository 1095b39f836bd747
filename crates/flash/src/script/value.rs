use serde::{Deserialize, Serialize};

use super::ObjectId;
use crate::format::Text;
use crate::world::node::NodeId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Text),
    /// A clip that has been removed stands for whatever is at its path now.
    Object(ObjectId),
}

impl Value {
    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    /// Undefined or null.
    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// Itself, unless it is undefined or null.
    pub fn something(&self) -> Option<&Self> {
        (!self.is_nothing()).then_some(self)
    }

    pub fn id(&self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(*id) } else { None }
    }

    pub fn or_null(value: Option<impl Into<Self>>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

macro_rules! conversions {
    ($($type:ty: $it:pat => $value:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    (): () => Self::Undefined,
    bool: it => Self::Bool(it),
    f64: it => Self::Number(it),
    f32: it => Self::Number(it.into()),
    i32: it => Self::Number(it.into()),
    u32: it => Self::Number(it.into()),
    u16: it => Self::Number(it.into()),
    usize: it => Self::Number(it as f64),
    Text: it => Self::Text(it),
    &str: it => Self::Text(it.into()),
    String: it => Self::Text(it.into()),
    ObjectId: it => Self::Object(it),
    NodeId: it => Self::Object(it.0),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, Into::into)
    }
}
