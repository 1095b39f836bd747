use greenroom_core::{Picture, Rgb};
use greenroom_gfx::text::{Family, Font, Fonts};
use greenroom_gfx::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Top,
    /// In larger letters.
    Middle,
    Bottom,
}

/// Centred, wrapped text on a darkened panel, sized to the picture. What does not fit is left out.
pub fn caption(text: &str, anchor: Anchor, fonts: &mut Fonts, picture: &mut Picture) {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let size = (height / if anchor == Anchor::Middle { 26 } else { 30 }).clamp(10, 60);
    let font = Font { smooth: true, ..Font::new(Family::Serif, size as u8) };
    let (pitch, margin) = (font.line_height().max(1), size / 2);
    let lines = wrap(text, font, width - 6 * margin, (height / pitch) as usize, fonts);
    let widest = lines.iter().map(|line| line.1).max().unwrap_or(0);
    let tall = lines.len() as i32 * pitch;
    let top = match anchor {
        Anchor::Top => 2 * margin,
        Anchor::Middle => (height - tall) / 2,
        Anchor::Bottom => height - 2 * margin - tall,
    };
    let panel = Rect::sized(Point::new((width - widest) / 2, top), widest, tall).inset(-2 * margin, -margin);
    let panel = panel.intersection(Rect::new(0, 0, width, height));
    for y in panel.top..panel.bottom {
        for pixel in &mut picture.pixels_mut()[(y * width + panel.left) as usize..][..panel.width() as usize]
        {
            *pixel = ((u32::from_le_bytes(*pixel) >> 2 & 0x3f_3f3f) + 0xff0a_0606).to_le_bytes();
        }
    }
    for (row, (line, length)) in (0..).zip(&lines) {
        let pen = Point::new((width - length) / 2, top + row * pitch + font.ascent());
        fonts.paint(font, line, pen, Rgb::hex(0xf6e7bd), picture);
    }
}

/// Each line with its width.
fn wrap(text: &str, font: Font, room: i32, most_lines: usize, fonts: &mut Fonts) -> Vec<(String, i32)> {
    let text: String = text.chars().take(4000).collect();
    let (mut lines, space) = (Vec::new(), fonts.width(font, " "));
    for paragraph in text.lines() {
        let (mut line, mut length) = (String::new(), 0);
        for word in paragraph.split_whitespace() {
            let more = fonts.width(font, word);
            if length > 0 && length + space + more > room {
                lines.push((std::mem::take(&mut line), std::mem::take(&mut length)));
            } else if length > 0 {
                line.push(' ');
                length += space;
            }
            line.push_str(word);
            length += more;
        }
        lines.push((line, length));
    }
    lines.truncate(most_lines);
    lines
}
