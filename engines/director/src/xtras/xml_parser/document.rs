//! XML as a table of nodes. Its text is in the movie's character set.

use encoding_rs::{Encoding, UTF_8};
use greenroom_core::limits;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use serde::{Deserialize, Serialize};

use crate::format::Platform;
use crate::lingo::values::Text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeKind {
    #[default]
    Element,
    Text,
    Instruction,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    pub name: Text,
    pub text: Text,
    pub attributes: Vec<(Text, Text)>,
    /// Each lies later in the table than its parent.
    pub children: Vec<u32>,
}

struct Builder {
    nodes: Vec<Node>,
    /// The elements that have not ended, innermost last.
    open: Vec<usize>,
    /// Since the last tag.
    text: String,
    platform: Platform,
    keeps_white_space: bool,
}

type Parsed<T> = std::result::Result<T, Box<dyn std::error::Error>>;

impl Builder {
    fn encode(&self, utf8: &[u8]) -> Text {
        self.platform.narrowed(utf8).into()
    }

    fn add(&mut self, node: Node) {
        let (parent, place) = (self.open.last().copied().unwrap_or(0), self.nodes.len());
        self.nodes[parent].children.push(place as u32);
        self.nodes.push(node);
    }

    fn end_text(&mut self) {
        let text = std::mem::take(&mut self.text);
        let counts = if self.keeps_white_space { !text.is_empty() } else { !text.trim_ascii().is_empty() };
        if counts && !self.open.is_empty() {
            self.add(Node { kind: NodeKind::Text, text: self.encode(text.as_bytes()), ..Node::default() });
        }
    }

    fn element(&mut self, tag: &BytesStart) -> Parsed<()> {
        self.end_text();
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = unescape(str::from_utf8(attribute.value.as_ref().as_ref())?)?.into_owned();
            attributes.push((self.encode(attribute.key.as_ref().as_ref()), self.encode(value.as_bytes())));
        }
        self.add(Node { name: self.encode(tag.name().as_ref().as_ref()), attributes, ..Node::default() });
        Ok(())
    }

    fn read(&mut self, reader: &mut Reader<&[u8]>) -> Parsed<()> {
        loop {
            match reader.read_event()? {
                Event::Start(tag) => {
                    self.element(&tag)?;
                    self.open.push(self.nodes.len() - 1);
                    limits::count("elements within each other", self.open.len(), limits::NESTING)?;
                }
                Event::Empty(tag) => self.element(&tag)?,
                Event::End(_) => {
                    self.end_text();
                    self.open.pop();
                }
                Event::Text(text) => self.text += str::from_utf8((*text).as_ref())?,
                Event::CData(text) => self.text += str::from_utf8((*text).as_ref())?,
                Event::GeneralRef(name) => {
                    self.text += &unescape(&format!("&{};", str::from_utf8((*name).as_ref())?))?
                }
                Event::PI(instruction) => {
                    self.end_text();
                    let content: &[u8] = instruction.content().as_ref();
                    let (name, text) =
                        (self.encode(instruction.target().as_ref()), self.encode(content.trim_ascii_start()));
                    self.add(Node { kind: NodeKind::Instruction, name, text, ..Node::default() });
                }
                Event::Eof if self.open.is_empty() && self.nodes.len() > 1 => return Ok(()),
                Event::Eof => return Err("no element found".into()),
                Event::Comment(_) | Event::Decl(_) | Event::DocType(_) => {}
            }
        }
    }
}

/// As XML has it, a document is UTF-8 unless a byte-order mark or its declaration names another encoding.
pub fn decode(source: &[u8]) -> Result<String, String> {
    let declared = match Reader::from_reader(source).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoding().and_then(Result::ok).map(String::from),
        _ => None,
    };
    let encoding = declared.map_or(Ok(UTF_8), |label| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| format!("unknown encoding {label}"))
    })?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let (text, encoding, has_errors) = encoding.output_encoding().decode(source);
    if has_errors { Err(format!("the document is not {} text", encoding.name())) } else { Ok(text.into()) }
}

/// The root comes first. What was read before an error is kept.
pub fn parse(source: &str, platform: Platform, keeps_white_space: bool) -> (Vec<Node>, Option<String>) {
    let root = Node { name: b"ROOT OF XML DOCUMENT"[..].into(), ..Node::default() };
    let mut builder =
        Builder { nodes: vec![root], open: Vec::new(), text: String::new(), platform, keeps_white_space };
    let mut reader = Reader::from_str(source);
    let error = builder.read(&mut reader).err().map(|error| {
        let read = &source.as_bytes()[..(reader.buffer_position() as usize).min(source.len())];
        format!("{error} at line {}", read.split(|byte| b"\r\n".contains(byte)).count())
    });
    (builder.nodes, error)
}
