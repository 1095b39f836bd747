//! A deserializer that follows one route into a type and reports what is asked for at its end.

use std::any::type_name;
use std::fmt;

use serde::de::value::{StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::sample::Sample;

#[derive(Debug)]
pub(super) enum Node {
    Leaf(String),
    /// A label for each part, and for a struct or an enum its Rust type.
    Parts(Vec<String>, Option<&'static str>),
}

pub(super) fn node<T: DeserializeOwned>(route: &[usize]) -> Node {
    T::deserialize(Probe(route)).err().unwrap_or(Node::Leaf("nothing".into()))
}

/// No value is ever finished: the answer travels back as the error.
type Found<T> = Result<T, Node>;

impl de::Error for Node {
    fn custom<T: fmt::Display>(message: T) -> Self {
        panic!("the shape cannot be traced: {message}")
    }
}

impl std::error::Error for Node {}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

#[derive(Clone, Copy)]
struct Probe<'a>(&'a [usize]);

/// The way into part `index`, which is a struct's field if it has a `name`.
struct Part<'a> {
    index: usize,
    name: Option<&'static str>,
    inner: Probe<'a>,
}

impl<'a> Probe<'a> {
    fn part(
        self,
        labels: impl IntoIterator<Item = String>,
        rust_type: Option<&'static str>,
    ) -> Found<Part<'a>> {
        match self.0 {
            [index, rest @ ..] => Ok(Part { index: *index, name: None, inner: Probe(rest) }),
            [] => Err(Node::Parts(labels.into_iter().collect(), rust_type)),
        }
    }

    fn fields(self, names: &'static [&'static str], rust_type: Option<&'static str>) -> Found<Part<'a>> {
        let part = self.part(names.iter().map(|name| format!(".{name}")), rust_type)?;
        Ok(Part { name: Some(names[part.index]), ..part })
    }
}

macro_rules! leaves {
    ($($method:ident $kind:literal)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Found<V::Value> {
            Err(Node::Leaf($kind.into()))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Node;

    leaves! {
        deserialize_any "any" deserialize_ignored_any "any" deserialize_identifier "text" deserialize_bool "bool"
        deserialize_i8 "i8" deserialize_i16 "i16" deserialize_i32 "i32" deserialize_i64 "i64"
        deserialize_u8 "u8" deserialize_u16 "u16" deserialize_u32 "u32" deserialize_u64 "u64"
        deserialize_i128 "i128" deserialize_u128 "u128" deserialize_f32 "f32" deserialize_f64 "f64"
        deserialize_char "char" deserialize_str "text" deserialize_string "text" deserialize_unit "unit"
        deserialize_bytes "bytes" deserialize_byte_buf "bytes"
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Found<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Found<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Found<V::Value> {
        visitor.visit_some(self.part(["?".into()], None)?.inner)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Found<V::Value> {
        visitor.visit_seq(self.part(["[]".into()], None)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Found<V::Value> {
        // An array's items are alike.
        let labels = match type_name::<V::Value>().starts_with('[') {
            true => vec![format!("[{length}]")],
            false => (0..length).map(|index| format!(".{index}")).collect(),
        };
        visitor.visit_seq(self.part(labels, None)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Found<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Found<V::Value> {
        visitor.visit_map(self.part(["{key}".into(), "{}".into()], None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Found<V::Value> {
        visitor.visit_map(self.fields(names, Some(type_name::<V::Value>()))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Found<V::Value> {
        visitor.visit_enum(
            self.part(names.iter().map(|name| format!("|{name}")), Some(type_name::<V::Value>()))?,
        )
    }
}

impl<'de> de::SeqAccess<'de> for Part<'_> {
    type Error = Node;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Found<Option<T::Value>> {
        let Some(later) = self.index.checked_sub(1) else { return seed.deserialize(self.inner).map(Some) };
        self.index = later;
        seed.deserialize(Sample).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Part<'_> {
    type Error = Node;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Found<Option<K::Value>> {
        match self.name {
            Some(name) => seed.deserialize(StrDeserializer::new(name)).map(Some),
            None => de::SeqAccess::next_element_seed(self, seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Found<V::Value> {
        seed.deserialize(self.inner)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Part<'a> {
    type Error = Node;
    type Variant = Probe<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Found<(V::Value, Probe<'a>)> {
        Ok((seed.deserialize(U32Deserializer::<Node>::new(self.index as u32))?, self.inner))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Node;

    fn unit_variant(self) -> Found<()> {
        Err(Node::Leaf("unit".into()))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Found<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Found<V::Value> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: &'static [&'static str], visitor: V) -> Found<V::Value> {
        visitor.visit_map(self.fields(names, None)?)
    }
}
