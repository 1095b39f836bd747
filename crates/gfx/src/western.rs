// Shared with the build script.

/// Whether the Liberation fonts keep its glyph. Windows' and the Mac's Western sets lie within these.
fn is_western(character: char) -> bool {
    matches!(
        character,
        ' '..='\u{192}' | '\u{2c6}'..='\u{2dd}' | 'Ω' | 'π' | '\u{2013}'..='\u{2044}' | '€' | '™' | '∂'..='≥' | '◊' | 'ﬁ' | 'ﬂ'
    )
}
