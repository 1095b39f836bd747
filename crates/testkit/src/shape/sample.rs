//! A deserializer that gives a small value of any type, for getting past a map's key or a tuple's item.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::probe::Node;

#[derive(Clone, Copy)]
pub(super) struct Sample;

impl IntoDeserializer<'_, Node> for Sample {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn items<'de, V: Visitor<'de>>(count: usize, visitor: V) -> Result<V::Value, Node> {
    visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(Sample, count)))
}

macro_rules! samples {
    ($($method:ident($($ignored:ty),*) $visit:ident($($value:expr)?))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, Node> {
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Sample {
    type Error = Node;

    serde::forward_to_deserialize_any! { i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 ignored_any }

    samples! {
        deserialize_any() visit_u8(1)
        deserialize_identifier() visit_u8(0)
        deserialize_bool() visit_bool(false)
        deserialize_char() visit_char('a')
        deserialize_str() visit_str("a")
        deserialize_string() visit_str("a")
        deserialize_bytes() visit_bytes(b"a")
        deserialize_byte_buf() visit_bytes(b"a")
        deserialize_option() visit_none()
        deserialize_unit() visit_unit()
        deserialize_unit_struct(&str) visit_unit()
        deserialize_newtype_struct(&str) visit_newtype_struct(Sample)
        deserialize_enum(&str, &[&str]) visit_enum(Sample)
        deserialize_map() visit_map(MapDeserializer::new(std::iter::empty::<(Sample, Sample)>()))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Node> {
        items(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Node> {
        items(length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Node> {
        items(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &[&str],
        visitor: V,
    ) -> Result<V::Value, Node> {
        items(names.len(), visitor)
    }
}

impl<'de> de::EnumAccess<'de> for Sample {
    type Error = Node;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Node> {
        Ok((seed.deserialize(self)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Sample {
    type Error = Node;

    fn unit_variant(self) -> Result<(), Node> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Node> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Node> {
        items(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: &[&str], visitor: V) -> Result<V::Value, Node> {
        items(names.len(), visitor)
    }
}
