//! Guards for reading XML, and for writing users' text into XML or HTML.

/// The byte offset at which more than `max_depth` elements are first open, if they ever are.
///
/// XML parsers recurse, so deep nesting would overflow the stack. Ask this before parsing.
pub fn nested_past(xml: &[u8], max_depth: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (offset, pair) in xml.windows(2).enumerate() {
        match pair {
            b"</" | b"/>" => depth = depth.saturating_sub(1),
            // Comments, declarations and processing instructions open no element.
            b"<!" | b"<?" => {}
            [b'<', _] => depth += 1,
            _ => {}
        }
        if depth > max_depth {
            return Some(offset);
        }
    }
    None
}

/// Escapes text for an element or a quoted attribute. Characters that XML forbids become U+FFFD.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '<' | '>' | '&' | '"' | '\'' => safe += &format!("&#{};", u32::from(letter)),
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ if letter.is_control() => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(letter),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_open_elements_count_toward_the_depth() {
        let xml = b"<?xml?><!-- --><a><b/><b></b></a>";
        assert_eq!(nested_past(xml, 2), None);
        assert_eq!(nested_past(xml, 1), Some(18));
    }

    #[test]
    fn markup_in_text_is_escaped() {
        assert_eq!(escaped("<a>&\u{1}"), "&#60;a&#62;&#38;\u{fffd}");
    }
}
