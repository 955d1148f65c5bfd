//! The CSS declarations that apply to one element of an SVG file.

use super::{css_color, transform};
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

/// The text of each of a document's CSS `style` elements.
pub(super) fn sheet_texts(document: &Document) -> Vec<String> {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let mut texts = Vec::new();
    for node in document.descendants() {
        if node.has_tag_name("style") && node.attribute("type").is_none_or(is_css) {
            let pieces = node.children().filter(Node::is_text);
            texts.push(pieces.filter_map(|piece| piece.text()).collect());
        }
    }
    texts
}

/// An element's declarations, in the order of the cascade: the style sheet's, and then its own.
pub(super) struct Style<'a>(Vec<Declaration<'a>>);

impl<'a> Style<'a> {
    pub fn of(node: Node<'a, 'a>, sheet: &StyleSheet<'a>) -> Style<'a> {
        let mut declarations = Vec::new();
        for rule in &sheet.rules {
            if rule.selector.matches(&Selectable(node)) {
                declarations.extend(&rule.declarations);
            }
        }
        let own = node.attribute("style").unwrap_or_default();
        declarations.extend(DeclarationTokenizer::from(own));
        Style(declarations)
    }

    /// The value that wins among the declarations of any of these properties.
    pub fn value(&self, names: &[&str]) -> Option<&'a str> {
        let mut named = self.0.iter().filter(|each| names.contains(&each.name));
        let important = named.clone().find(|each| each.important);
        Some(important.or(named.next_back())?.value)
    }

    /// Makes the element show, whatever its styles and its attributes say.
    pub fn reveal(&mut self) {
        for (name, value) in [("display", "inline"), ("visibility", "visible")] {
            self.0.retain(|each| each.name != name);
            self.0.push(Declaration {
                name,
                value,
                important: true,
            });
        }
    }

    /// All of it as the value of a `style` attribute, with any transform as a matrix. A colour that
    /// cannot be read is dropped, and put in `unread_color` if that is empty.
    pub fn to_attribute(&self, unread_color: &mut Option<String>) -> String {
        let mut text = String::new();
        for declaration in &self.0 {
            let name = declaration.name;
            let matrix = (name == "transform").then(|| transform::as_matrix(declaration.value));
            let matrix = matrix.flatten();
            let value = matrix.as_deref().unwrap_or(declaration.value);
            let Some(value) = css_color::readable(name, value) else {
                unread_color.get_or_insert_with(|| value.into());
                continue;
            };
            let priority = if declaration.important {
                " !important"
            } else {
                ""
            };
            text += &format!("{name}:{value}{priority};");
        }
        text
    }
}

/// An XML element as a CSS selector sees it.
struct Selectable<'a>(Node<'a, 'a>);

impl simplecss::Element for Selectable<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Selectable)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Selectable)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let value = self.0.attribute(name);
        value.is_some_and(|value| operator.matches(value))
    }

    /// A still picture has no pointer and no focus, so no other pseudo-class applies.
    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
