//! The HTML that fields take and give.

use std::fmt::Write;
use std::sync::Arc;

use super::{Attribute, Field, Flag, Format, Setting};
use crate::limits;
use crate::markup::{Token, Tokens, escaped};
use crate::script::number::{leading_decimal, to_text};

const MEASURES: [(&str, Attribute); 5] = [
    ("LEFTMARGIN", Attribute::LeftMargin),
    ("RIGHTMARGIN", Attribute::RightMargin),
    ("INDENT", Attribute::Indent),
    ("LEADING", Attribute::Leading),
    ("BLOCKINDENT", Attribute::BlockIndent),
];
const STYLES: [(&str, Attribute); 3] =
    [("B", Attribute::Bold), ("I", Attribute::Italic), ("U", Attribute::Underline)];

fn take_attribute(format: &mut Format, tag: &str, name: &str, value: &str) -> Option<()> {
    let number = || leading_decimal(value).map(|(number, _)| number);
    let (attribute, setting) = match (tag, name) {
        ("P", "ALIGN") => (Attribute::Align, Setting::Text(value.to_lowercase().into())),
        ("A", "HREF") => (Attribute::Url, Setting::Text(value.into())),
        ("A", "TARGET") => (Attribute::Target, Setting::Text(value.into())),
        ("FONT", "FACE") => (Attribute::Font, Setting::Text(value.into())),
        ("FONT", "COLOR") => (
            Attribute::Color,
            Setting::Number((u32::from_str_radix(value.strip_prefix('#')?, 16).ok()? & 0xFF_FFFF).into()),
        ),
        ("FONT", "SIZE") => {
            let base = if value.starts_with(['+', '-']) { format.number(Attribute::Size) } else { 0.0 };
            (Attribute::Size, Setting::Number((base + number()?.trunc()).clamp(1.0, 127.0)))
        }
        ("FONT", "LETTERSPACING") => (Attribute::LetterSpacing, Setting::Number(number()?)),
        ("FONT", "KERNING") => (Attribute::Kerning, Setting::Flag(value == "1")),
        ("TEXTFORMAT", "TABSTOPS") => (
            Attribute::TabStops,
            Setting::Numbers(value.split(',').filter_map(|it| it.trim().parse().ok()).collect()),
        ),
        ("TEXTFORMAT", name) => (MEASURES.iter().find(|it| it.0 == name)?.1, Setting::Number(number()?)),
        _ => return None,
    };
    format.0.insert(attribute, setting);
    Some(())
}

pub fn read(field: &Field, html: &str, version: u8) -> Vec<(char, Arc<Format>)> {
    let (base, mut open) = (Arc::new(field.format.clone()), Vec::<(String, Arc<Format>)>::new());
    let (mut letters, breaks) =
        (Vec::<(char, Arc<Format>)>::new(), field.has(Flag::Multiline) || version < 6);
    for token in Tokens::forgiving(html).map_while(Result::ok) {
        let format = open.last().map_or(&base, |(_, format)| format).clone();
        match token {
            _ if letters.len() > limits::FIELD_LENGTH => break,
            Token::Text(text) | Token::Data(text) => {
                for character in text.replace("\r\n", "\r").replace('\n', "\r").chars() {
                    if !field.has(Flag::CondenseWhite) || !character.is_ascii_whitespace() {
                        letters.push((character, format.clone()));
                    } else if letters.last().is_some_and(|(last, _)| !last.is_ascii_whitespace()) {
                        letters.push((' ', format.clone()));
                    }
                }
            }
            Token::Open { name, attributes, is_empty } => match name.to_uppercase() {
                tag if tag == "BR" || tag == "SBR" => letters.extend(breaks.then_some(('\r', format))),
                tag => {
                    let mut format = (*format).clone();
                    let styles = STYLES.iter().chain(&[("LI", Attribute::Bullet)]);
                    format.0.extend(styles.filter(|it| it.0 == tag).map(|it| (it.1, Setting::Flag(true))));
                    attributes.iter().for_each(|(name, value)| {
                        _ = take_attribute(&mut format, &tag, &name.to_uppercase(), value)
                    });
                    open.extend((!is_empty && open.len() < limits::NESTING).then(|| (tag, format.into())));
                }
            },
            Token::Close(name) => {
                let Some(index) = open.iter().rposition(|(tag, _)| tag.eq_ignore_ascii_case(name)) else {
                    continue;
                };
                if breaks && matches!(open[index].0.as_str(), "P" | "LI") {
                    letters.push((
                        '\r',
                        letters.last().filter(|(last, _)| *last != '\r').map_or(format, |it| it.1.clone()),
                    ));
                }
                open.truncate(index);
            }
            _ => {}
        }
    }
    letters
}

fn font_attributes(format: &Format) -> [String; 5] {
    [
        format!(" FACE=\"{}\"", format.text(Attribute::Font)),
        format!(" SIZE=\"{}\"", to_text(format.number(Attribute::Size))),
        format!(" COLOR=\"#{:06X}\"", format.number(Attribute::Color) as i64 & 0xFF_FFFF),
        format!(" LETTERSPACING=\"{}\"", to_text(format.number(Attribute::LetterSpacing))),
        format!(" KERNING=\"{}\"", u8::from(format.is(Attribute::Kerning))),
    ]
}

fn write_paragraph(html: &mut String, letters: &[(char, &Arc<Format>)]) -> std::fmt::Result {
    let first = letters[0].1;
    let measures = MEASURES.iter().filter(|it| first.number(it.1) != 0.0);
    let measures: String =
        measures.map(|it| [" ", it.0, "=\"", &to_text(first.number(it.1)), "\""].concat()).collect();
    if !measures.is_empty() {
        write!(html, "<TEXTFORMAT{measures}>")?;
    }
    let (is_item, mut fonts) = (first.is(Attribute::Bullet), Vec::<[String; 5]>::new());
    if is_item {
        write!(html, "<LI>")
    } else {
        write!(html, "<P ALIGN=\"{}\">", first.text(Attribute::Align).to_uppercase())
    }?;
    for run in letters.chunk_by(|one, next| Arc::ptr_eq(one.1, next.1)) {
        let (format, text) =
            (run[0].1, run.iter().map(|it| it.0).filter(|&it| it != '\r').collect::<String>());
        if text.is_empty() && !fonts.is_empty() {
            continue;
        }
        // A font that is open already is gone back to. A new one says only how it differs.
        let font = font_attributes(format);
        if let Some(index) = fonts.iter().position(|known| *known == font) {
            html.push_str(&"</FONT>".repeat(fonts.drain(index + 1..).count()));
        } else {
            let differs = |&index: &usize| fonts.last().is_none_or(|last| last[index] != font[index]);
            write!(
                html,
                "<FONT{}>",
                (0..font.len()).filter(differs).map(|index| font[index].as_str()).collect::<String>()
            )?;
            fonts.push(font);
        }
        let mut tags: Vec<_> =
            STYLES.iter().filter(|it| format.is(it.1)).map(|it| (it.0, String::new())).collect();
        if let url @ [_, ..] = format.text(Attribute::Url).as_bytes() {
            tags.insert(
                0,
                (
                    "A",
                    format!(
                        " HREF=\"{}\" TARGET=\"{}\"",
                        String::from_utf8_lossy(url),
                        format.text(Attribute::Target)
                    ),
                ),
            );
        }
        tags.iter().try_for_each(|(tag, attributes)| write!(html, "<{tag}{attributes}>"))?;
        html.push_str(&escaped(&text));
        tags.iter().rev().try_for_each(|(tag, _)| write!(html, "</{tag}>"))?;
    }
    write!(html, "{}</{}>", "</FONT>".repeat(fonts.len()), if is_item { "LI" } else { "P" })?;
    html.write_str(if measures.is_empty() { "" } else { "</TEXTFORMAT>" })
}

pub fn write(field: &Field) -> String {
    let (letters, mut html) = (field.letters().collect::<Vec<_>>(), String::new());
    for paragraph in letters.split_inclusive(|(character, _)| *character == '\r') {
        if html.len() > limits::SCRIPT_VALUE_LENGTH || write_paragraph(&mut html, paragraph).is_err() {
            break;
        }
    }
    html
}
