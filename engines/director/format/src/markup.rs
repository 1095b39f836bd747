//! A text member's `html` and `rtf`: its fonts, sizes, colours, faces and alignment. Tables, lists and links
//! are read as their text.

use std::io::Write;

use greenroom_core::Rgb;

use super::{Alignment, Face, StyleRun, StyledText, TextStyle};

/// In points, for HTML's sizes 1 to 7.
const HTML_SIZES: [u16; 7] = [8, 10, 12, 14, 18, 24, 36];
const ENTITIES: [(&str, u8); 5] = [("amp", b'&'), ("lt", b'<'), ("gt", b'>'), ("quot", b'"'), ("nbsp", b' ')];
/// With its HTML tag and its RTF word.
const FACES: [(Face, &str, &str); 3] =
    [(Face::BOLD, "b", "b"), (Face::ITALIC, "i", "i"), (Face::UNDERLINE, "u", "ul")];
const ALIGNMENTS: [(Alignment, &str, &str); 3] =
    [(Alignment::Left, "left", "ql"), (Alignment::Centre, "center", "qc"), (Alignment::Right, "right", "qr")];

impl StyledText {
    fn push(&mut self, byte: u8, style: &TextStyle) {
        if self.runs.last().is_none_or(|run| run.style != *style) {
            self.runs.push(StyleRun { start: self.bytes.len(), style: style.clone() });
        }
        self.bytes.push(byte);
    }

    fn or_plain(self, style: TextStyle) -> Self {
        if self.runs.is_empty() { Self::plain("", style) } else { self }
    }

    fn styled_parts(&self) -> impl Iterator<Item = (&[u8], &TextStyle)> {
        let ends = self.runs.iter().skip(1).map(|run| run.start).chain([self.bytes.len()]);
        self.runs
            .iter()
            .zip(ends)
            .filter_map(|(run, end)| Some((self.bytes.get(run.start..end)?, &run.style)))
    }

    pub fn from_html(mut html: &[u8], base: TextStyle) -> Self {
        let (mut text, mut open) = (Self::default(), Vec::<(String, TextStyle)>::new());
        let mut is_hidden = false;
        while let Some((&byte, rest)) = html.split_first() {
            let style = open.last().map_or(&base, |(_, style)| style).clone();
            let until = |end: u8| rest.iter().position(|&byte| byte == end);
            let is_in_line = text.bytes.last().is_some_and(|&last| last != b'\r');
            html = rest;
            if byte == b'<' {
                let length = until(b'>').unwrap_or(rest.len());
                html = rest.get(length + 1..).unwrap_or_default();
                let tag = String::from_utf8_lossy(&rest[..length]);
                let name =
                    tag.split_whitespace().next().unwrap_or_default().trim_matches('/').to_ascii_lowercase();
                let is_block =
                    matches!(name.as_str(), "p" | "div" | "center" | "tr" | "li" | "h1" | "h2" | "h3");
                if name == "br" || (is_block && is_in_line) {
                    text.push(b'\r', &style);
                }
                if name == "head" || name == "title" {
                    is_hidden = !tag.starts_with('/');
                } else if tag.starts_with('/') {
                    open.truncate(open.iter().rposition(|(other, _)| *other == name).unwrap_or(open.len()));
                } else if name != "br" && open.len() < greenroom_core::limits::NESTING {
                    open.push((name.clone(), within_tag(style, &name, &tag)));
                }
            } else if let Some((byte, length)) = (byte == b'&').then(|| entity(rest)).flatten() {
                html = &rest[length..];
                text.push(byte, &style);
            } else if !is_hidden && (byte > b' ' || (is_in_line && text.bytes.last() != Some(&b' '))) {
                text.push(byte.max(b' '), &style);
            }
        }
        text.bytes.pop_if(|last| *last == b'\r');
        text.or_plain(base)
    }

    pub fn to_html(&self) -> Vec<u8> {
        let mut html = b"<html><body>".to_vec();
        for (bytes, style) in self.styled_parts() {
            let size = HTML_SIZES.iter().position(|&size| size >= style.size).unwrap_or(6) + 1;
            let Rgb { r, g, b } = style.colour;
            let tags = || FACES.iter().filter(|(face, ..)| style.face.has(*face)).map(|(_, tag, _)| tag);
            _ = write!(html, "<font face=\"{}\" size={size} color=\"#{r:02X}{g:02X}{b:02X}\">", style.font);
            tags().for_each(|tag| _ = write!(html, "<{tag}>"));
            for &byte in bytes {
                match ENTITIES[..4].iter().find(|(_, plain)| *plain == byte) {
                    Some((name, _)) => _ = write!(html, "&{name};"),
                    None if byte == b'\r' => html.extend(b"<br>"),
                    None => html.push(byte),
                }
            }
            tags().rev().for_each(|tag| _ = write!(html, "</{tag}>"));
            html.extend(b"</font>");
        }
        [&html[..], b"</body></html>"].concat()
    }

    pub fn from_rtf(mut rtf: &[u8], base: TextStyle) -> Self {
        let (mut text, mut outer, mut tables) = (Self::default(), Vec::new(), RtfTables::default());
        let (mut style, mut place) = (base.clone(), RtfPlace::Text);
        while let Some((&byte, rest)) = rtf.split_first() {
            rtf = rest;
            let character = match (byte, rest) {
                (b'{', _) if outer.len() < greenroom_core::limits::NESTING => {
                    outer.push((style.clone(), place));
                    None
                }
                (b'}', _) => {
                    (style, place) = outer.pop().unwrap_or((style, place));
                    None
                }
                (b'\\', [b'\'', high, low, after @ ..]) => {
                    rtf = after;
                    u8::from_str_radix(&String::from_utf8_lossy(&[*high, *low]), 16).ok()
                }
                (b'\\', [mark @ (b'\\' | b'{' | b'}' | b'*'), after @ ..]) => {
                    rtf = after;
                    place = if *mark == b'*' { RtfPlace::Unseen } else { place };
                    Some(*mark)
                }
                (b'\\', _) => {
                    let (word, number);
                    (word, number, rtf) = control_word(rest);
                    tables.obey(&word, number, &mut style, &mut place)
                }
                _ => Some(byte).filter(|&byte| byte >= b' '),
            };
            match (character, place) {
                (Some(byte), RtfPlace::Text) => text.push(byte, &style),
                (Some(b';'), RtfPlace::Colours) => {
                    tables.colours.push(std::mem::take(&mut tables.levels).into())
                }
                (Some(byte), RtfPlace::Fonts) if byte != b';' => {
                    tables.fonts.last_mut().into_iter().for_each(|(_, name)| name.push(byte.into()));
                }
                _ => {}
            }
        }
        text.or_plain(base)
    }

    pub fn to_rtf(&self) -> Vec<u8> {
        let (mut fonts, mut colours, mut body) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (bytes, style)) in self.styled_parts().enumerate() {
            let Rgb { r, g, b } = style.colour;
            let (.., alignment) = ALIGNMENTS[style.paragraph.unwrap_or_default().alignment as usize];
            _ = write!(fonts, "{{\\f{index} {};}}", style.font);
            _ = write!(colours, "\\red{r}\\green{g}\\blue{b};");
            _ = write!(body, "{{\\{alignment}\\f{index}\\cf{index}\\fs{}", u32::from(style.size) * 2);
            for (.., word) in FACES.iter().filter(|(face, ..)| style.face.has(*face)) {
                _ = write!(body, "\\{word}");
            }
            body.push(b' ');
            for &byte in bytes {
                match byte {
                    b'\r' => body.extend(b"\\par "),
                    b'\\' | b'{' | b'}' | ..b' ' | 0x80.. => _ = write!(body, "\\'{byte:02x}"),
                    _ => body.push(byte),
                }
            }
            body.push(b'}');
        }
        [&b"{\\rtf1{\\fonttbl"[..], &fonts, b"}{\\colortbl", &colours, b"}", &body, b"}"].concat()
    }
}

/// After an `&`: the character, and the length of its name with the `;`.
fn entity(rest: &[u8]) -> Option<(u8, usize)> {
    let name = std::str::from_utf8(&rest[..rest.iter().take(8).position(|&byte| byte == b';')?]).ok()?;
    let named = ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, byte)| *byte);
    Some((named.or_else(|| name.strip_prefix('#')?.parse().ok())?, name.len() + 1))
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let value = &tag[tag.to_ascii_lowercase().find(&format!("{name}="))? + name.len() + 1..];
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => value.split_whitespace().next(),
    }
}

fn within_tag(mut style: TextStyle, name: &str, tag: &str) -> TextStyle {
    let name = match name {
        "strong" | "h1" | "h2" | "h3" => "b",
        "em" => "i",
        other => other,
    };
    style.face.0 |= FACES.iter().find(|(_, tag, _)| *tag == name).map_or(0, |(face, ..)| face.0);
    let wanted = attribute(tag, "align").unwrap_or(name);
    if let Some((alignment, ..)) = ALIGNMENTS.iter().find(|(_, word, _)| word.eq_ignore_ascii_case(wanted)) {
        style.paragraph.get_or_insert_default().alignment = *alignment;
    }
    let colour = attribute(tag, if name == "body" { "text" } else { " color" });
    if let Some(Ok(colour)) = colour.map(|colour| u32::from_str_radix(colour.trim_start_matches('#'), 16)) {
        let [_, r, g, b] = colour.to_be_bytes();
        style.colour = Rgb { r, g, b };
    }
    if let Some(target) = attribute(tag, "href").filter(|_| name == "a") {
        style.link = Some(super::Hyperlink { target: target.into(), state: Default::default() });
    }
    if name == "font" {
        style.font = attribute(tag, "face")
            .and_then(|faces| faces.split(',').next())
            .map_or(style.font, str::to_owned);
        if let Some(size) = attribute(tag, "size") {
            let from = if size.starts_with(['+', '-']) { 3 } else { 0 };
            style.size =
                HTML_SIZES[size.parse().unwrap_or(3_i32).saturating_add(from).clamp(1, 7) as usize - 1];
        }
    }
    style
}

#[derive(Clone, Copy, PartialEq)]
enum RtfPlace {
    Text,
    Fonts,
    Colours,
    Unseen,
}

#[derive(Default)]
struct RtfTables {
    fonts: Vec<(i32, String)>,
    colours: Vec<Rgb>,
    levels: [u8; 3],
}

/// After a backslash: the word, its number, and what follows.
fn control_word(rtf: &[u8]) -> (String, Option<i32>, &[u8]) {
    let (word, rest) = rtf.split_at(rtf.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let (digits, rest) =
        rest.split_at(rest.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count());
    let number = String::from_utf8_lossy(digits).parse().ok();
    (String::from_utf8_lossy(word).into(), number, rest.strip_prefix(b" ").unwrap_or(rest))
}

impl RtfTables {
    /// Gives the character that the word stands for, if it does.
    fn obey(
        &mut self,
        word: &str,
        number: Option<i32>,
        style: &mut TextStyle,
        place: &mut RtfPlace,
    ) -> Option<u8> {
        let value = number.unwrap_or(1);
        match word {
            "par" | "line" => return Some(b'\r'),
            "tab" => return Some(b'\t'),
            "fonttbl" => *place = RtfPlace::Fonts,
            "colortbl" => *place = RtfPlace::Colours,
            "stylesheet" | "info" | "pict" => *place = RtfPlace::Unseen,
            "f" if *place == RtfPlace::Fonts => self.fonts.push((value, String::new())),
            "f" => style.font.clone_from(&self.fonts.iter().find(|(number, _)| *number == value)?.1),
            "red" => self.levels[0] = value as u8,
            "green" => self.levels[1] = value as u8,
            "blue" => self.levels[2] = value as u8,
            "cf" => style.colour = *self.colours.get(value as usize)?,
            "fs" => style.size = (value / 2).clamp(1, 255) as u16,
            "plain" => style.face = Face::PLAIN,
            "pard" => style.paragraph = Some(Default::default()),
            "ulnone" => style.face.0 &= !Face::UNDERLINE.0,
            _ if let Some((face, ..)) = FACES.iter().find(|(.., known)| *known == word) => {
                style.face.0 = if value == 0 { style.face.0 & !face.0 } else { style.face.0 | face.0 };
            }
            _ => {
                let (alignment, ..) = ALIGNMENTS.iter().find(|(.., known)| *known == word)?;
                style.paragraph.get_or_insert_default().alignment = *alignment;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &StyledText) -> Vec<(&[u8], u16, Face, Rgb, &str)> {
        text.styled_parts()
            .map(|(bytes, it)| (bytes, it.size, it.face, it.colour, it.font.as_str()))
            .collect()
    }

    #[test]
    fn html_and_rtf_of_one_text_agree_and_come_back() {
        let html = b"<html><head><title>No</title></head><body>\r<p>A  &lt;\n<font face='Arial, x' size=+1 \
            color=#FF0000><B>b</B></font></p><p>c</p></body>";
        let rtf = br"{\rtf1{\fonttbl{\f0\fswiss Arial;}}{\colortbl;\red255\green0\blue0;}{\*\x no}A \'3c {\f0\fs28\cf1\b b}\par c}";
        let expected = [
            (&b"A < "[..], 12, Face::PLAIN, Rgb::BLACK, "Geneva"),
            (b"b", 14, Face::BOLD, Rgb::new(255, 0, 0), "Arial"),
            (b"\rc", 12, Face::PLAIN, Rgb::BLACK, "Geneva"),
        ];
        let text = StyledText::from_html(html, TextStyle::default());
        assert_eq!(parts(&text), expected);
        assert_eq!(parts(&StyledText::from_rtf(rtf, TextStyle::default())), expected);
        assert_eq!(parts(&StyledText::from_html(&text.to_html(), TextStyle::default())), expected);
        assert_eq!(parts(&StyledText::from_rtf(&text.to_rtf(), TextStyle::default())), expected);
    }
}
