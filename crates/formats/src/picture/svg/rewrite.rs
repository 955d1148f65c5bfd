//! Writes an SVG document out again, as one that looks the same and needs no trigonometry to draw.
//!
//! Shapes become `path` elements, which a style sheet would no longer select by name. So each
//! element's declarations are written into its `style` attribute, and the sheets are dropped.

use super::element::{Element, SVG_NAMESPACE, XLINK_NAMESPACE, is_svg_element, linked_id};
use super::markers::{self, Orientation};
use super::naming::{self, LABEL_ID_PREFIX, Label};
use super::outline::{Outline, Vertex};
use super::style::{self, Style};
use super::{css_color, shapes, transform};
use crate::picture::error::{MAX_REWRITTEN_SVG_MIB, PictureError};
use html_escape::{encode_double_quoted_attribute, encode_text};
use reelwright_spec::limits::SVG_NESTING;
use roxmltree::{Document, NS_XML_URI, Node};
use simplecss::StyleSheet;
use std::collections::{BTreeMap, BTreeSet};

/// Added to a marker's id, to name the copy of it that has no `orient`.
const UNTURNED_SUFFIX: &str = "--unturned";

/// What becomes of the elements that could be a drawing's layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layers {
    AsShown,
    /// Each is shown, inside a group whose id gives its place in [`Rewritten::labels`]. `usvg`
    /// would otherwise drop what is hidden, and keep no name but an id.
    Labelled,
}

pub(super) struct Rewritten {
    pub text: String,
    /// The first colour that cannot be read, if there is one.
    pub unread_color: Option<String>,
    pub labels: Vec<Label>,
}

pub(super) fn without_trigonometry(
    document: &Document,
    layers: Layers,
) -> Result<Rewritten, PictureError> {
    let sheet_texts = style::sheet_texts(document);
    let mut sheet = StyleSheet::new();
    for text in &sheet_texts {
        sheet.parse_more(text);
    }

    let mut writer = Writer::new(document, sheet, layers);
    writer.write_node(document.root_element(), None)?;
    Ok(Rewritten {
        text: writer.text,
        unread_color: writer.unread_color,
        labels: writer.labels,
    })
}

struct Writer<'a> {
    sheet: StyleSheet<'a>,
    /// The ids that some `href` names.
    linked_ids: BTreeSet<&'a str>,
    orientation_by_marker_id: BTreeMap<&'a str, Orientation>,
    /// Whether some `use` element may hand markers down to what it shows.
    has_marked_use: bool,
    /// Whether a marker may be painted with its shape's own fill or stroke.
    has_context_paint: bool,
    unread_color: Option<String>,
    text: String,
    layers: Layers,
    labels: Vec<Label>,
}

impl<'a> Writer<'a> {
    fn new(document: &'a Document<'a>, sheet: StyleSheet<'a>, layers: Layers) -> Writer<'a> {
        let mut orientation_by_marker_id = BTreeMap::new();
        for marker in document
            .descendants()
            .filter(|node| node.has_tag_name("marker"))
        {
            let entry = marker.attribute("id").zip(Some(Orientation::of(marker)));
            orientation_by_marker_id.extend(entry);
        }

        let uses = document
            .descendants()
            .filter(|node| node.has_tag_name("use"));
        let mut round_uses = uses.flat_map(|node| node.ancestors());
        let has_marked_use = !orientation_by_marker_id.is_empty()
            && round_uses.any(|node| names_a_marker(node, &sheet));

        Writer {
            sheet,
            linked_ids: document.descendants().filter_map(linked_id).collect(),
            orientation_by_marker_id,
            has_marked_use,
            has_context_paint: document.input_text().contains("context-"),
            unread_color: None,
            text: String::new(),
            layers,
            labels: Vec::new(),
        }
    }

    fn write_node(
        &mut self,
        node: Node<'a, 'a>,
        parent: Option<&Element<'a, '_>>,
    ) -> Result<(), PictureError> {
        if node.is_text() {
            self.text += &encode_text(node.text().unwrap_or_default());
        }
        if !is_svg_element(node) || node.has_tag_name("style") {
            return Ok(());
        }

        let id = node.attribute("id");
        let mut element = Element {
            node,
            style: Style::of(node, &self.sheet),
            parent,
            is_linked: parent.is_some_and(|parent| parent.is_linked)
                || id.is_some_and(|id| self.linked_ids.contains(id)),
        };
        // XML's entities can nest elements more deeply than the file's text does.
        if element.lineage().skip(1).count() > SVG_NESTING {
            return Err(PictureError::TooDeep);
        }

        let is_labelled = self.layers == Layers::Labelled && naming::can_be_layer(node);
        if is_labelled {
            self.text += &format!(r#"<g id="{LABEL_ID_PREFIX}{}">"#, self.labels.len());
            self.labels.push(Label::of(&element));
            element.style.reveal();
        }
        if !self.write_shape(&element) {
            self.write_with_children(&element, &[])?;
        }
        if is_labelled {
            self.text += "</g>";
        }
        if let Some(id) = id
            && element.name() == "marker"
            && Orientation::of(node).is_fixed_and_turned()
        {
            let id = format!("{id}{UNTURNED_SUFFIX}");
            self.write_with_children(&element, &[("id", &id), ("orient", "0")])?;
        }

        if self.text.len() > MAX_REWRITTEN_SVG_MIB << 20 {
            return Err(PictureError::TooIntricate);
        }
        Ok(())
    }

    fn write_with_children(
        &mut self,
        element: &Element<'a, '_>,
        replacements: &[(&str, &str)],
    ) -> Result<(), PictureError> {
        self.open(element.name(), element, replacements);
        for child in element.node.children() {
            self.write_node(child, Some(element))?;
        }
        self.text += &format!("</{}>", element.name());
        Ok(())
    }

    /// Writes a shape that has curves or markers. For anything else it writes nothing, and returns
    /// false.
    fn write_shape(&mut self, element: &Element<'a, '_>) -> bool {
        let Some(path_data) = shapes::path_data(element) else {
            return false;
        };
        let marker_ids = self.marker_ids(element);
        let has_markers = marker_ids.iter().any(Option::is_some);
        if !self.can_place_markers(element, has_markers) {
            return false;
        }

        let outline = Outline::of(&path_data);
        if has_markers && outline.vertices.len() > 1 {
            self.write_marked_shape(element, &outline, marker_ids);
        } else if outline.has_curves {
            self.open("path", element, &[("d", &outline.path_data)]);
            self.text += "</path>";
        } else {
            return false;
        }
        true
    }

    fn marker_ids(&self, element: &Element<'a, '_>) -> [Option<&'a str>; 3] {
        let markers = &self.orientation_by_marker_id;
        if markers.is_empty() || element.lineage().any(|each| each.name() == "clipPath") {
            return [None; 3];
        }
        markers::ids(element).map(|id| id.filter(|id| markers.contains_key(id)))
    }

    /// False where markers depend on more than the shape and its ancestors, or need the shape in
    /// one piece with them. `usvg` then has to be given the shape as it is.
    fn can_place_markers(&self, element: &Element, has_markers: bool) -> bool {
        if !has_markers {
            return !(element.is_linked && self.has_marked_use);
        }

        let starts_with = |property, prefix| {
            let value = element.inherited(&[property]);
            value.is_some_and(|value| value.trim_start().starts_with(prefix))
        };
        let has_paint_server = starts_with("fill", "url(") || starts_with("stroke", "url(");
        let shares_paint_server = self.has_context_paint && has_paint_server;
        let paint_order = element.inherited(&["paint-order"]).unwrap_or_default();
        !(element.is_linked || shares_paint_server || paint_order.contains("markers"))
    }

    /// The shape becomes a group, which holds its outline and then a path of no length for each
    /// marker. Such a path has no direction, so only its transform turns the marker.
    fn write_marked_shape(
        &mut self,
        element: &Element,
        outline: &Outline,
        marker_ids: [Option<&str>; 3],
    ) {
        self.open("g", element, &[]);
        self.text += r#"<path style="marker:none""#;
        self.write_attribute("d", &outline.path_data);
        if let Some(length) = element.node.attribute("pathLength") {
            self.write_attribute("pathLength", length);
        }
        self.text += "/>";

        for (index, vertex) in outline.vertices.iter().enumerate() {
            if let Some(id) = marker_ids[markers::id_index(index, outline.vertices.len())] {
                self.write_marker(id, vertex, index == 0);
            }
        }
        self.text += "</g>";
    }

    fn write_marker(&mut self, id: &str, vertex: &Vertex, is_start: bool) {
        let orientation = self.orientation_by_marker_id[id];
        let suffix = if orientation.is_fixed_and_turned() {
            UNTURNED_SUFFIX
        } else {
            ""
        };
        let placement = transform::matrix_text(orientation.placement(vertex, is_start));

        self.text += r#"<path d="M0 0H0" stroke-linecap="butt" marker-start="none""#;
        self.write_attribute("marker-end", &format!("url(#{id}{suffix})"));
        self.write_attribute("transform", &placement);
        self.text += "/>";
    }

    /// Writes a start tag with an element's attributes, and with `replacements` in place of any
    /// that have their names.
    fn open(&mut self, name: &str, element: &Element, replacements: &[(&str, &str)]) {
        self.text += &format!("<{name}");
        if element.parent.is_none() {
            self.write_attribute("xmlns", SVG_NAMESPACE);
            self.write_attribute("xmlns:xlink", XLINK_NAMESPACE);
        }

        let style = element.style.to_attribute(&mut self.unread_color);
        let replacements = [replacements, &[("style", &style)]].concat();
        for attribute in element.node.attributes() {
            let name = attribute.name();
            let value = attribute.value();
            match attribute.namespace() {
                Some(XLINK_NAMESPACE) => self.write_attribute(&format!("xlink:{name}"), value),
                Some(NS_XML_URI) => self.write_attribute(&format!("xml:{name}"), value),
                Some(_) => {}
                None if replacements.iter().any(|&(replaced, _)| replaced == name) => {}
                None => match css_color::readable(name, value) {
                    Some(value) => self.write_attribute(name, &attribute_value(name, &value)),
                    // Animations have an attribute `fill` of their own.
                    None if matches!(value, "freeze" | "remove") => {}
                    None => _ = self.unread_color.get_or_insert_with(|| value.into()),
                },
            }
        }
        for (name, value) in replacements {
            self.write_attribute(name, value);
        }
        self.text.push('>');
    }

    fn write_attribute(&mut self, name: &str, value: &str) {
        self.text += &format!(r#" {name}="{}""#, encode_double_quoted_attribute(value));
    }
}

/// An attribute's value, with a transform list as a matrix.
fn attribute_value(name: &str, value: &str) -> String {
    let is_transform = matches!(name, "transform" | "gradientTransform" | "patternTransform");
    let matrix = is_transform.then(|| transform::as_matrix(value)).flatten();
    matrix.unwrap_or_else(|| value.into())
}

fn names_a_marker<'a>(node: Node<'a, 'a>, sheet: &StyleSheet<'a>) -> bool {
    let element = Element {
        node,
        style: Style::of(node, sheet),
        parent: None,
        is_linked: false,
    };
    markers::ids(&element).iter().any(Option::is_some)
}
