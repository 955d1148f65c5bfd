//! Takes the markup out of a cue's text.

use super::timing::parse_timestamp_ms;

/// The tags that change how text looks.
const STYLE_TAGS: [&str; 11] = [
    "b", "i", "u", "s", "c", "em", "strong", "font", "span", "ruby", "rt",
];
/// The tags that say who speaks, and in what language. They change nothing on the screen.
const ANNOTATION_TAGS: [&str; 2] = ["v", "lang"];

/// Whether a line has a tag that changes how it looks.
pub(super) fn has_style(line: &str) -> bool {
    let openers = line.match_indices(['<', '{']);
    let mut tags = openers.filter_map(|(opener, _)| Tag::at_start_of(&line[opener..]));
    tags.any(|tag| tag.kind == TagKind::Style)
}

/// A line with its tags removed and its character references, such as `&amp;`, decoded.
pub(super) fn plain_text(line: &str) -> String {
    // These two come from SubStation Alpha, by way of converters.
    let text = without_tags(line)
        .replace(r"\N", "\n")
        .replace(r"\h", "\u{a0}");
    let text = html_escape::decode_html_entities(&text);
    Vec::from_iter(text.trim().lines().map(str::trim)).join("\n")
}

fn without_tags(mut line: &str) -> String {
    let mut text = String::new();
    while let Some(opener) = line.find(['<', '{']) {
        match Tag::at_start_of(&line[opener..]) {
            Some(tag) => {
                text += &line[..opener];
                if tag.kind == TagKind::LineBreak {
                    text.push('\n');
                }
                line = &line[opener + tag.length_bytes..];
            }
            None => {
                text += &line[..=opener];
                line = &line[opener + 1..];
            }
        }
    }
    text + line
}

/// Markup in a cue's text: `<i>`, `</i>`, `<v Otto>`, `<00:01.500>` or `{\an8}`.
struct Tag {
    length_bytes: usize,
    kind: TagKind,
}

#[derive(PartialEq, Eq)]
enum TagKind {
    Style,
    Annotation,
    LineBreak,
}

impl Tag {
    /// Anything else between angle brackets, such as `<sighs>`, is text.
    fn at_start_of(text: &str) -> Option<Tag> {
        let closer = match *text.as_bytes() {
            [b'<', ..] => '>',
            [b'{', b'\\', ..] => '}',
            _ => return None,
        };
        // The search stops at the next opener, so that a line of nothing else takes linear time.
        let end = 1 + text[1..].find([closer, '<', '{'])?;
        let inside = text[end..].starts_with(closer).then(|| &text[1..end])?;

        // A WebVTT class follows a tag's name after a point. Words follow only a few tags' names.
        let (first_word, rest) = inside.split_once([' ', '\t']).unwrap_or((inside, ""));
        let name = first_word.trim_matches('/').split('.').next()?;
        let name = name.to_ascii_lowercase();
        let has_words = !rest.trim().is_empty() && !rest.contains('=');

        let kind = if closer == '}' || (STYLE_TAGS.contains(&&*name) && !has_words) {
            TagKind::Style
        } else if name == "br" {
            TagKind::LineBreak
        } else if ANNOTATION_TAGS.contains(&&*name) || parse_timestamp_ms(inside).is_some() {
            TagKind::Annotation
        } else {
            return None;
        };
        Some(Tag {
            length_bytes: end + 1,
            kind,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_decoded_once_and_direction_marks_are_kept() {
        let text = plain_text("&lrm;a & &lt;b&gt;&nbsp;&quot;&amp;lt;&eacute;&#33;&rlm;");
        assert_eq!(text, "\u{200e}a & <b>\u{a0}\"&lt;é!\u{200f}");
    }

    #[test]
    fn words_between_angle_brackets_are_kept() {
        let line = "<v.loud Otto><sighs> <I>Fine</I>, <00:01.500><font color=red><i think> so";
        assert_eq!(plain_text(line), "<sighs> Fine, <i think> so");
    }

    #[test]
    fn line_breaks_are_kept() {
        assert_eq!(plain_text(r"a<br>b <BR /> c<br/>d\Ne"), "a\nb\nc\nd\ne");
    }
}
