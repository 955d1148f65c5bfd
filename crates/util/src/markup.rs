//! XML and HTML as text.

/// The place at which XML first has more than `most` elements open. Parsers recurse, so this is asked before they run.
pub fn nested_past(xml: &[u8], most: usize) -> Option<usize> {
    let mut depth = 0usize;
    xml.windows(2).position(|pair| {
        match pair {
            b"</" | b"/>" => depth = depth.saturating_sub(1),
            [b'<', next] if !b"!?".contains(next) => depth += 1,
            _ => {}
        }
        depth > most
    })
}

/// Text that stays text in an element or in a quoted attribute. What XML cannot hold is replaced.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '<' | '>' | '&' | '"' | '\'' => safe += &format!("&#{};", u32::from(letter)),
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
                safe.push('\u{fffd}')
            }
            _ => safe.push(letter),
        }
    }
    safe
}
