//! The XML Parser Xtra.

use std::sync::LazyLock;

use greenroom_core::limits;
use serde::{Deserialize, Serialize};

use self::document::{Node, NodeKind};
use super::{Callback, NodeTerms, Xtra, XtraTerms, method, with};
use crate::format::Platform;
use crate::lingo::terms::{Arguments, IntoValue, Items, Properties, Symbol, Table};
use crate::lingo::values::{ExternalId, Fallible, Text, Unit, Value, Values};
use crate::world::Playback;
use crate::world::clock::Instant;
use crate::world::net::LATENCY;

mod document;

/// What `parseString` gives for a document that is not well formed.
const SYNTAX_ERROR: i32 = -2;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct XmlParser {
    nodes: Vec<Node>,
    error: Option<String>,
    keeps_white_space: bool,
    /// Of `parseURL`.
    done_at: Instant,
    callback: Option<Callback>,
}

impl XmlParser {
    fn parse(
        &mut self,
        playback: &mut Playback,
        source: &[u8],
        decode: fn(&[u8]) -> Result<String, String>,
    ) -> Fallible<Option<i32>> {
        playback.count_work(source.len(), Unit::FormattedByte);
        playback.machine.values.heap.charge(source.len() * 8)?;
        (self.nodes, self.error) = match decode(source) {
            Ok(source) => document::parse(&source, playback.world.platform(), self.keeps_white_space),
            Err(cause) => (Vec::new(), Some(cause)),
        };
        Ok(self.error.as_ref().map(|_| SYNTAX_ERROR))
    }

    fn parse_string(&mut self, playback: &mut Playback, arguments: Arguments) -> Fallible<Option<i32>> {
        let source = playback.values().text(&arguments[0]);
        match playback.world.platform() {
            // Its strings are characters, whatever they declare. Earlier ones are bytes, as a file is.
            Platform::Unicode => self.parse(playback, &source, |text| Ok(Platform::Unicode.decode(text))),
            _ => self.parse(playback, &source, document::decode),
        }
    }

    fn parse_address(&mut self, playback: &mut Playback, arguments: Arguments) -> Fallible<()> {
        let path = playback.paths().address(&playback.values().decode(&arguments[0]));
        match path.and_then(|path| playback.assets.tree().read(&path).ok()) {
            Some(source) => _ = self.parse(playback, &source, document::decode)?,
            None => (self.nodes, self.error) = (Vec::new(), Some("the document was not found".into())),
        }
        self.done_at = playback.world.now.after_ticks(LATENCY);
        self.callback = (!arguments[1].is_void()).then(|| Callback {
            handler: playback.values().name(&arguments[1]),
            object: arguments[2].clone(),
        });
        Ok(())
    }

    /// A property list of its attributes and its children, by their names.
    fn contents(&self, node: &Node, values: &mut Values, depth: usize) -> Fallible<Value> {
        limits::count("elements within each other", depth, limits::NESTING)?;
        let mut entries =
            vec![(Value::ascii("!ATTRIBUTES"), Properties(node.attributes.clone()).into_value(values)?)];
        for child in node.children.iter().filter_map(|&child| self.nodes.get(child as usize)) {
            entries.push(self.entry(child, values, depth + 1)?);
        }
        Properties(entries).into_value(values)
    }

    fn entry(&self, node: &Node, values: &mut Values, depth: usize) -> Fallible<(Value, Value)> {
        Ok(match node.kind {
            NodeKind::Element => (node.name.clone().into(), self.contents(node, values, depth)?),
            NodeKind::Text => (Value::ascii("!CHARDATA"), node.text.clone().into()),
            NodeKind::Instruction => {
                let parts = Properties(vec![("NAME", node.name.clone()), ("TEXT", node.text.clone())]);
                (Value::ascii("!PROCINST"), parts.into_value(values)?)
            }
        })
    }
}

fn of_node<T>(
    playback: &mut Playback,
    (id, place): (ExternalId, u32),
    read: impl FnOnce(&Node) -> T,
) -> Option<T> {
    with(playback, id, |parser: &mut XmlParser, _| parser.nodes.get(place as usize).map(read))?
}

fn child(playback: &mut Playback, node: (ExternalId, u32), which: &Value) -> Option<Value> {
    with(playback, node.0, |parser: &mut XmlParser, _| {
        let children = &parser.nodes.get(node.1 as usize)?.children;
        let is_named = |name: &Text, child: u32| {
            parser.nodes.get(child as usize).is_some_and(|child| child.name == *name)
        };
        let child = match which {
            Value::String(name) => children.iter().find(|&&child| is_named(name, child)),
            _ => children.get((which.integer().ok()? as usize).wrapping_sub(1)),
        };
        child.map(|&child| Value::Node(node.0, child))
    })?
}

fn attribute(playback: &mut Playback, node: (ExternalId, u32), which: &Value) -> Option<(Text, Text)> {
    let name = playback.values().text(which);
    of_node(playback, node, |node| match which {
        Value::Integer(place) => node.attributes.get((*place as usize).wrapping_sub(1)).cloned(),
        _ => node.attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).cloned(),
    })?
}

fn node_terms(table: &mut NodeTerms) {
    let children =
        |playback: &mut Playback, node| of_node(playback, node, |node| node.children.len()).unwrap_or(0);
    let attributes =
        |playback: &mut Playback, node| of_node(playback, node, |node| node.attributes.len()).unwrap_or(0);
    table.row("name").get(|playback, node| of_node(playback, node, |node| node.name.clone()));
    table.row("text").get(|playback, node| of_node(playback, node, |node| node.text.clone()));
    table.row("type").get(|playback, node| {
        of_node(playback, node, |node| match node.kind {
            NodeKind::Element => Symbol("element"),
            NodeKind::Text => Symbol("text"),
            NodeKind::Instruction => Symbol("procInst"),
        })
    });
    table.row("count").get(children).call(move |playback, node, _| children(playback, node));
    table.row("getAt").call(|playback, node, which| child(playback, node, &which[0]));
    table.row("child").collection(children, child).get(|playback, node| {
        of_node(playback, node, |parent| {
            parent.children.iter().map(|&child| Value::Node(node.0, child)).collect::<Items<_>>()
        })
    });
    for (name, part) in [("attributeName", 0), ("attributeValue", 1)] {
        let pick = move |pair: (Text, Text)| <[Text; 2]>::from(pair)[part].clone();
        table
            .row(name)
            .collection(attributes, move |playback, node, which| attribute(playback, node, which).map(pick))
            .get(move |playback, node| {
                of_node(playback, node, |node| {
                    node.attributes.iter().cloned().map(pick).collect::<Items<_>>()
                })
            });
    }
    table.row("makeList|makeSubList").call(|playback, (id, place), _| {
        with(playback, id, |parser: &mut XmlParser, playback| {
            let entry = parser
                .nodes
                .get(place as usize)
                .map(|node| parser.entry(node, &mut playback.machine.values, 0));
            entry.map(|entry| entry.map(|entry| Properties(vec![entry])))
        })
    });
}

impl Xtra for XmlParser {
    fn terms(table: &mut XtraTerms) {
        method(table, "parseString", Self::parse_string);
        method(table, "parseURL", Self::parse_address);
        method(table, "doneParsing", |parser: &mut Self, playback, _| parser.done_at <= playback.world.now)
            .polls();
        method(table, "getError", |parser: &mut Self, _, _| parser.error.clone());
        method(table, "ignoreWhiteSpace", |parser: &mut Self, _, ignores| {
            parser.keeps_white_space = !ignores[0].is_true()
        });
    }

    fn node_terms(&self) -> Option<&'static NodeTerms> {
        static TERMS: LazyLock<NodeTerms> = LazyLock::new(|| Table::of(&[node_terms]));
        Some(&TERMS)
    }

    fn take_callback(&mut self, now: Instant) -> Option<Callback> {
        self.callback.take_if(|_| self.done_at <= now)
    }

    fn values(&self) -> Vec<&Value> {
        self.callback.iter().map(|callback| &callback.object).collect()
    }

    fn byte_size(&self) -> usize {
        self.nodes
            .iter()
            .map(|node| 2 * size_of::<Node>() + node.text.len() + 96 * node.attributes.len())
            .sum()
    }
}
