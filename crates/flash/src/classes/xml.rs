//! `XML` and `XMLNode`.

use serde::{Deserialize, Serialize};

use super::loading::{add_progress, begin_load};
use crate::format::Text;
use crate::limits;
use crate::markup::{Status, Token, Tokens, escaped};
use crate::script::builtins::Builder;
use crate::script::flags::HIDDEN;
use crate::script::{Call, Done, Kind, Machine, Object, ObjectId, Value};
use crate::world::Message;

const ELEMENT: u8 = 1;
const TEXT: u8 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct XmlNode {
    node_type: u8,
    /// An element's name, or another node's value.
    pub text: Option<Text>,
    parent: Option<ObjectId>,
    children: Vec<ObjectId>,
    attributes: ObjectId,
    /// `childNodes`, once it has been asked for.
    list: Option<ObjectId>,
    /// A document's `status`, `xmlDecl`, `docTypeDecl` and `idMap`.
    document: Vec<Value>,
}

const OF_DOCUMENTS: [&str; 4] = ["status", "xmlDecl", "docTypeDecl", "idMap"];

impl XmlNode {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.children.iter().chain(&self.parent).chain(&self.list).chain([&self.attributes]));
        found.extend(self.document.iter().filter_map(Value::id));
    }

    fn name(&self) -> Option<&Text> {
        self.text.as_ref().filter(|_| self.node_type == ELEMENT)
    }

    /// Its name's prefix, and the rest.
    fn name_parts(&self) -> Option<(&str, &str)> {
        self.name()
            .map(|name| name.split_once(':').filter(|(_, local)| !local.is_empty()).unwrap_or(("", name)))
    }
}

fn node<'a>(m: &'a Machine<'_>, id: ObjectId) -> Option<&'a XmlNode> {
    if let Kind::Xml(node) = &m[id].kind { Some(node) } else { None }
}

fn change(m: &mut Machine<'_>, id: ObjectId, act: impl FnOnce(&mut XmlNode)) {
    if let Kind::Xml(node) = &mut m[id].kind {
        act(node);
    }
}

fn children(m: &Machine<'_>, id: ObjectId) -> Vec<ObjectId> {
    node(m, id).map(|node| node.children.clone()).unwrap_or_default()
}

fn ancestors(m: &Machine<'_>, id: ObjectId) -> impl Iterator<Item = ObjectId> {
    std::iter::successors(Some(id), |&id| node(m, id)?.parent).take(limits::WAITING)
}

fn make(m: &mut Machine<'_>, id: ObjectId, node_type: u8, text: Option<Text>) {
    let attributes = m.heap.add(Object::default());
    let node = XmlNode {
        node_type,
        text,
        parent: None,
        children: Vec::new(),
        attributes,
        list: None,
        document: Vec::new(),
    };
    m.make(id, Kind::Xml(Box::new(node)));
}

fn new_node(m: &mut Machine<'_>, node_type: u8, text: Option<Text>) -> Done<ObjectId> {
    let prototype = m.stored(m.built_in("XMLNode"), "prototype");
    let id = m.heap.add(Object::new(Kind::Plain, prototype));
    make(m, id, node_type, text);
    m.work(10).map(|()| id)
}

fn refresh_list(m: &mut Machine<'_>, id: ObjectId) {
    if let Some(list) = node(m, id).and_then(|node| node.list) {
        let children = children(m, id);
        m.count(children.len());
        m.set_length(list, 0);
        (0..).zip(children).for_each(|(index, child)| m.set_element(list, index, child.into()));
    }
}

fn detach(m: &mut Machine<'_>, id: ObjectId) {
    if let Some(parent) = node(m, id).and_then(|node| node.parent) {
        change(m, id, |node| node.parent = None);
        change(m, parent, |node| node.children.retain(|&child| child != id));
        refresh_list(m, parent);
    }
}

fn adopt(m: &mut Machine<'_>, parent: ObjectId, child: ObjectId, index: usize) {
    change(m, child, |node| node.parent = Some(parent));
    change(m, parent, |node| node.children.insert(index.min(node.children.len()), child));
}

fn insert(m: &mut Machine<'_>, parent: ObjectId, child: &Value, index: usize) {
    let is_new = |&child: &ObjectId| {
        node(m, child).is_some_and(|it| it.parent != Some(parent))
            && ancestors(m, parent).all(|it| it != child)
    };
    if let Some(child) = child.id().filter(is_new) {
        m.count(ancestors(m, parent).count() / 4);
        detach(m, child);
        adopt(m, parent, child, index);
        refresh_list(m, parent);
    }
}

fn attributes(m: &Machine<'_>, id: ObjectId) -> Vec<(Text, Value)> {
    let listed = node(m, id).into_iter().flat_map(|node| m[node.attributes].properties.listed().rev());
    listed.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// They are stored last first, so that `for`..`in` gives them in order.
fn set_attributes(m: &mut Machine<'_>, id: ObjectId, all: Vec<(Text, Value)>) {
    let Some(holder) = node(m, id).map(|node| node.attributes) else { return };
    m.count(all.len());
    all.into_iter().rev().for_each(|(name, value)| m.store(holder, &name, value));
}

fn parse(m: &mut Machine<'_>, root: ObjectId, text: &Value) -> Done<()> {
    children(m, root).into_iter().for_each(|child| change(m, child, |node| node.parent = None));
    change(m, root, |node| node.children.clear());
    let (text, ignores_white) = (m.text(text)?, m.get(root, "ignoreWhite").map(|it| m.truth(&it))?);
    let ids = node(m, root).and_then(|node| node.document.get(3)?.id()).unwrap_or(root);
    let (mut open, mut status, mut declaration, mut document_type) = (vec![root], None, None::<String>, None);
    m.text_work(text.len())?;
    for token in Tokens::new(&text) {
        let parent = open.last().copied().unwrap_or(root);
        match token {
            Ok(Token::Text(text) | Token::Data(text))
                if text.is_empty() || ignores_white && text.trim_ascii().is_empty() => {}
            Ok(Token::Text(text) | Token::Data(text)) => {
                new_node(m, TEXT, Some(text.into())).map(|it| adopt(m, parent, it, usize::MAX))?
            }
            Ok(Token::Open { name, attributes, is_empty }) => {
                let element = new_node(m, ELEMENT, Some(name.into()))?;
                if let Some((_, id)) = attributes.iter().find(|(name, _)| *name == "id") {
                    m.store(if m.version() >= 8 { ids } else { root }, id, element.into());
                }
                set_attributes(
                    m,
                    element,
                    attributes.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
                );
                adopt(m, parent, element, usize::MAX);
                open.extend((!is_empty).then_some(element));
            }
            Ok(Token::Close(name)) => {
                let is_named = |&id: &ObjectId| {
                    node(m, id).and_then(XmlNode::name).is_some_and(|own| own.eq_ignore_ascii_case(name))
                };
                match open[1..].iter().rposition(is_named) {
                    Some(index) if index + 2 == open.len() => _ = open.pop(),
                    Some(_) => status = Some(Status::UnclosedElement),
                    None => status = Some(Status::UnopenedElement),
                }
            }
            Ok(Token::Declaration(text)) => declaration.get_or_insert_default().push_str(text),
            Ok(Token::DocumentType(text)) => document_type = Some(text),
            Ok(Token::Comment) => {}
            Err(error) => status = Some(error),
        }
        if status.is_some() {
            break;
        }
    }
    let status =
        status.or((open.len() > 1).then_some(Status::UnclosedElement)).map_or(0, |status| status as i32);
    change(m, root, |node| {
        node.document = vec![status.into(), declaration.into(), document_type.into(), ids.into()]
    });
    Ok(refresh_list(m, root))
}

fn written(m: &mut Machine<'_>, root: ObjectId) -> Done<String> {
    let (mut text, mut pending) = (String::new(), vec![(root, false)]);
    let heads = node(m, root).and_then(|node| node.document.get(1..3)).unwrap_or_default();
    text.extend(
        heads.iter().filter_map(|head| if let Value::Text(head) = head { Some(&**head) } else { None }),
    );
    while let Some((id, is_ending)) = pending.pop() {
        let (before, Some(it)) = (text.len(), node(m, id).cloned()) else { continue };
        match it.name() {
            Some(name) if is_ending => text.extend(["</", name, ">"]),
            Some(name) => {
                text.extend(["<", name]);
                for (name, value) in attributes(m, id) {
                    text.extend([" ", &name, "=\"", &escaped(&m.text(&value)?), "\""]);
                }
                text.push_str(if it.children.is_empty() { " />" } else { ">" });
                pending.extend((!it.children.is_empty()).then_some((id, true)));
            }
            None => text += &escaped(it.text.as_deref().unwrap_or_default()),
        }
        pending.extend(
            it.children
                .iter()
                .rev()
                .filter(|_| !is_ending && it.node_type == ELEMENT)
                .map(|&child| (child, false)),
        );
        m.work(4 + it.children.len() + (text.len() - before) / 8)?;
        if text.len() > limits::SCRIPT_VALUE_LENGTH {
            break;
        }
    }
    m.text_work(text.len()).map(|()| text)
}

fn cloned(m: &mut Machine<'_>, original: ObjectId, is_deep: bool) -> Done<Option<ObjectId>> {
    let (mut first, mut pending) = (None, vec![(original, None)]);
    while let Some((id, parent)) = pending.pop() {
        let Some(it) = node(m, id).cloned() else { continue };
        let copy = new_node(m, it.node_type, it.text)?;
        set_attributes(m, copy, attributes(m, id));
        parent.into_iter().for_each(|parent| adopt(m, parent, copy, usize::MAX));
        pending.extend(it.children.into_iter().rev().filter(|_| is_deep).map(|child| (child, Some(copy))));
        first.get_or_insert(copy);
    }
    Ok(first)
}

/// Each `xmlns` attribute in reach, nearest first, as its prefix and its value.
fn namespaces(m: &Machine<'_>, id: ObjectId) -> impl Iterator<Item = (String, Value)> {
    let prefix =
        |name: &str| Some(name.strip_prefix("xmlns")?.strip_prefix(':').unwrap_or_default().to_owned());
    ancestors(m, id)
        .flat_map(|id| attributes(m, id))
        .filter_map(move |(name, value)| Some((prefix(&name)?, value)))
}

fn namespace(m: &Machine<'_>, id: ObjectId, prefix: &str) -> Option<Value> {
    namespaces(m, id).find(|(known, _)| prefix.is_empty() || known == prefix).map(|(_, value)| value)
}

fn of_xml<R>(
    act: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<R>> + Send + Sync + 'static {
    move |m, call| node(m, call.this).is_some().then(|| act(m, call)).transpose()
}

/// A getter that gives null for `None`.
fn read<R: Into<Value>>(
    act: impl Fn(&Machine<'_>, ObjectId, &XmlNode) -> Option<R> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<Value>> + Send + Sync + 'static {
    move |m, call| Ok(node(m, call.this).map(|node| Value::or_null(act(m, call.this, node))))
}

fn sibling(m: &Machine<'_>, id: ObjectId, step: isize) -> Option<ObjectId> {
    let all = &node(m, node(m, id)?.parent?)?.children;
    all.get(all.iter().position(|&it| it == id)?.checked_add_signed(step)?).copied()
}

fn add_node(b: &mut Builder<'_>) {
    b.class("XMLNode", 0, |m, call| {
        let (node_type, text) = if let [node_type, text, ..] = call.args {
            (m.integer(node_type)? as u8, m.text(text)?)
        } else {
            (TEXT, "".into())
        };
        Ok(make(m, call.this, node_type, Some(text)))
    });
    b.numbered(253, 1).method("cloneNode", |m, call| cloned(m, call.this, m.truth(call.arg(0))));
    b.method("removeNode", |m, call| Ok(detach(m, call.this)));
    b.method("insertBefore", |m, call| {
        let index = children(m, call.this).iter().position(|&child| call.arg(1).id() == Some(child));
        Ok(index.map(|index| insert(m, call.this, call.arg(0), index)))
    });
    b.method("appendChild", of_xml(|m, call| Ok(insert(m, call.this, call.arg(0), usize::MAX))));
    b.method("hasChildNodes", read(|_, _, node| Some(!node.children.is_empty())))
        .method("toString", |m, call| written(m, call.this));
    b.method(
        "getNamespaceForPrefix",
        of_xml(|m, call| {
            Ok(call
                .args
                .first()
                .map(|it| m.text(it))
                .transpose()?
                .map(|prefix| Value::or_null(namespace(m, call.this, &prefix))))
        }),
    );
    b.method(
        "getPrefixForNamespace",
        of_xml(|m, call| {
            let uri = call.args.first().map(|it| m.text(it).map(Value::Text)).transpose()?;
            Ok(uri.map(|uri| {
                Value::or_null(
                    namespaces(m, call.this).find(|(_, known)| *known == uri).map(|(prefix, _)| prefix),
                )
            }))
        }),
    );
    b.unnumbered().getter("attributes", read(|_, _, node| Some(node.attributes)));
    b.getter(
        "childNodes",
        of_xml(|m, call| {
            Ok(node(m, call.this).and_then(|node| node.list).unwrap_or_else(|| {
                let list = m.new_array(children(m, call.this).into_iter().map(Value::from));
                change(m, call.this, |node| node.list = Some(list));
                list
            }))
        }),
    );
    let rename = |m: &mut Machine<'_>, call: &Call<'_>| {
        Ok(call
            .given(0)
            .map(|it| m.text(it))
            .transpose()?
            .into_iter()
            .for_each(|new| change(m, call.this, |node| node.text = Some(new))))
    };
    b.getter("firstChild", read(|_, _, node| node.children.first().copied()))
        .getter("lastChild", read(|_, _, node| node.children.last().copied()));
    b.getter("nextSibling", read(|m, id, _| sibling(m, id, 1))).accessor(
        "nodeName",
        read(|_, _, node| node.name().cloned()),
        rename,
    );
    b.getter("nodeType", read(|_, _, node| Some(i32::from(node.node_type))));
    b.accessor(
        "nodeValue",
        read(|_, _, node| node.text.clone().filter(|_| node.node_type != ELEMENT)),
        rename,
    );
    b.getter("parentNode", read(|_, _, node| node.parent))
        .getter("previousSibling", read(|m, id, _| sibling(m, id, -1)));
    b.getter("prefix", read(|_, _, node| node.name_parts().map(|it| it.0.to_owned())));
    b.getter("localName", read(|_, _, node| node.name_parts().map(|it| it.1.to_owned())));
    b.getter(
        "namespaceURI",
        read(|m, id, node| Some(namespace(m, id, node.name_parts()?.0).unwrap_or("".into()))),
    );
}

pub fn add(b: &mut Builder<'_>) {
    add_node(b);
    b.on("_global", HIDDEN).class("XML", 0, |m, call| {
        let ids = m.heap.add(Object::default());
        make(m, call.this, ELEMENT, None);
        change(m, call.this, |node| {
            node.document = vec![0.into(), Value::Undefined, Value::Undefined, ids.into()]
        });
        call.arg(0).something().map_or(Ok(()), |text| parse(m, call.this, text))
    });
    b.extends("XMLNode").numbered(253, 10);
    for (name, node_type) in [("createElement", ELEMENT), ("createTextNode", TEXT)] {
        b.method(name, move |m, call| {
            call.args
                .first()
                .map(|it| m.text(it).and_then(|text| new_node(m, node_type, Some(text))))
                .transpose()
        });
    }
    b.method("parseXML", of_xml(|m, call| parse(m, call.this, call.args.first().unwrap_or(&"".into()))));
    b.unnumbered().method("load", |m, call| begin_load(m, call.this, call.arg(0)));
    b.method("send", |m, call| {
        let (url, window, xml) = (m.text(call.arg(0))?, m.text(call.arg(1))?, written(m, call.this)?.into());
        Ok(m.send(Message::Xml { url, window, xml }))
    });
    b.method("onData", |m, call| {
        call.given(0)
            .map(|text| m.call_method(call.this, "parseXML", std::slice::from_ref(text)))
            .transpose()?;
        m.set(call.this, "loaded", call.given(0).is_some())?;
        m.call_method(call.this, "onLoad", &[call.given(0).is_some().into()]).map(drop)
    });
    add_progress(b);
    b.value("ignoreWhite", false);
    for (index, name) in OF_DOCUMENTS.into_iter().enumerate() {
        let set = move |m: &mut Machine<'_>, call: &Call<'_>| {
            Ok(change(m, call.this, |node| {
                node.document.get_mut(index).into_iter().for_each(|part| *part = call.arg(0).clone())
            }))
        };
        b.accessor(
            name,
            move |m, call| Ok(node(m, call.this).and_then(|node| node.document.get(index).cloned())),
            set,
        );
    }
}
