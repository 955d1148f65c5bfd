//! Finds the elements of an SVG file that are not drawn.

use super::element::is_svg_element;
use crate::picture::Omission;
use roxmltree::Document;

pub(super) fn undrawn_elements(document: &Document) -> Vec<Omission> {
    let mut omissions = Vec::new();
    for node in document.descendants().filter(|&node| is_svg_element(node)) {
        // In a `switch`, the element that follows is drawn in its place.
        let has_fallback = node.next_sibling_element().is_some()
            && node
                .parent()
                .is_some_and(|each| each.has_tag_name("switch"));
        omissions.extend(match node.tag_name().name() {
            "foreignObject" if !has_fallback => Some(Omission::ForeignObject),
            "animate" | "animateMotion" | "animateTransform" | "set" => Some(Omission::Animation),
            "style" if node.text().is_some_and(|css| css.contains("@keyframes")) => {
                Some(Omission::Animation)
            }
            "script" => Some(Omission::Script),
            _ => None,
        });
    }
    omissions
}
