//! The names that drawing programs give to layers.

use super::element::Element;
use roxmltree::Node;

/// Starts the id of the group that is put round each layer. Its index follows.
pub(super) const LABEL_ID_PREFIX: &str = "reelwright--layer-";

/// What a file says of one layer, beside its picture.
pub(super) struct Label {
    pub name: String,
    pub is_hidden: bool,
}

impl Label {
    pub fn of(element: &Element) -> Label {
        let visibility = element.own(&["visibility"]);
        Label {
            name: name_of(element.node),
            is_hidden: element.own(&["display"]).map(str::trim) == Some("none")
                || matches!(visibility.map(str::trim), Some("hidden" | "collapse")),
        }
    }
}

/// Whether a node is drawn in its own place, and not only where something refers to it.
pub(super) fn can_be_layer(node: Node) -> bool {
    let is_drawn = matches!(
        node.tag_name().name(),
        "g" | "a"
            | "path"
            | "rect"
            | "circle"
            | "ellipse"
            | "line"
            | "polyline"
            | "polygon"
            | "image"
            | "use"
            | "text"
    );
    let is_container = |each: Node| matches!(each.tag_name().name(), "svg" | "g" | "a" | "switch");
    let is_a_choice = node
        .parent()
        .is_some_and(|parent| parent.has_tag_name("switch"));
    is_drawn
        && !is_a_choice
        && node
            .ancestors()
            .skip(1)
            .filter(Node::is_element)
            .all(is_container)
}

/// Inkscape, Illustrator's "Export As", Affinity and Linearity each keep the exact name in an
/// attribute of their own. Other programs have only the id.
fn name_of(node: Node) -> String {
    let is_exact = |attribute: &roxmltree::Attribute| match attribute.name() {
        "label" | "data-name" | "layerName" => true,
        "id" => attribute
            .namespace()
            .is_some_and(|namespace| namespace.contains("serif.com")),
        _ => false,
    };
    match node.attributes().find(is_exact) {
        Some(attribute) => attribute.value().trim().into(),
        None => decoded_id(node.attribute("id").unwrap_or_default()),
    }
}

/// Undoes Illustrator's spelling: `_x2B_Left_Eye_1_` is the second layer called `+Left Eye`.
fn decoded_id(id: &str) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut rest = match id.strip_suffix('_').and_then(|id| id.rsplit_once('_')) {
        Some((name, number)) if is_number(number) => name,
        _ => id,
    };

    let mut name = String::new();
    while let Some((before, after)) = rest.split_once('_') {
        name += before;
        let (letter, remainder) = escaped_letter(after).unwrap_or((' ', after));
        name.push(letter);
        rest = remainder;
    }
    (name + rest).trim().into()
}

/// The letter of an escape such as `x2B_`, and the text after it.
fn escaped_letter(text: &str) -> Option<(char, &str)> {
    let (digits, rest) = text.strip_prefix('x')?.split_once('_')?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn illustrators_ids_are_decoded() {
        assert_eq!(decoded_id("_x2B_Left_Eye"), "+Left Eye");
        assert_eq!(decoded_id("_x2B_Left_Eye_1_"), "+Left Eye");
        assert_eq!(
            decoded_id("Frontal_00000012345678901234567890000_"),
            "Frontal"
        );
        assert_eq!(decoded_id("a_x5F_b"), "a_b");
        assert_eq!(decoded_id("nose3_1_"), "nose3");
    }
}
