//! One element in its own space: its form, with the colours and the pictures that are its own.
//!
//! An *element* is one object of a set or a prop. Its *piece* says what kind it is: a primitive
//! such as a box, a glTF model, or a scan of Gaussian splats. Its *form* is its geometry, which it
//! shares with the elements that are like it.

use super::decal::ProjectedDecal;
use super::form::{Form, Forms};
use crate::assets::{Assets, DecalArt};
use crate::geometry::Aabb;
use crate::scan::{PlacedScan, Scan};
use reelwright_draw::Mesh;
use reelwright_spec::doc::Element;
use reelwright_spec::value::Piece;
use reelwright_util::Srgba;
use std::sync::Arc;

/// An element that is less opaque than this can be seen through.
const SEE_THROUGH_BELOW: f32 = 0.8;
/// The colour of the box that stands in for a piece of an unknown kind.
const PLACEHOLDER_COLOR: Srgba = Srgba::rgb(0xff00ff);

pub(crate) struct BuiltElement {
    pub description: Element,
    pub form: Arc<Form>,
    /// The index of its form among those of its set or prop.
    pub form_index: usize,
    /// The box round its body or its scan, or a group's own box.
    pub bounds: Aabb,
    pub scan: Option<PlacedScan>,
    decal_art: Vec<DecalArt>,
    /// If it is a model, the colour of the model's first part.
    model_color: Option<Srgba>,
}

impl BuiltElement {
    /// Prepares an element, whose files are in `assets` under `index`. Its form is added to `forms`
    /// unless it is there already.
    pub fn new(
        element: &Element,
        index: usize,
        assets: &Assets,
        forms: &mut Forms,
    ) -> BuiltElement {
        let form_index = forms.index_of(element, index, assets);
        let form = forms.all[form_index].clone();
        let scan = assets
            .cloud(index)
            .map(|(cloud, digest)| PlacedScan::at_origin(Scan::new(element, cloud), digest));
        let first_part = assets.model(index).and_then(|model| model.parts.first());
        BuiltElement {
            description: element.clone(),
            bounds: match &scan {
                Some(placed) => placed.scan.bounds(),
                None if element.piece == Piece::Group => group_bounds(element),
                None => form.bounds,
            },
            form,
            form_index,
            scan,
            decal_art: assets.decals(index).to_vec(),
            model_color: first_part.map(|part| part.color),
        }
    }

    /// Whether the solid with this number is part of the body, and not a detail.
    pub fn is_body(&self, solid_number: usize) -> bool {
        solid_number == 0 || self.description.piece == Piece::Model
    }

    /// The colour that it gives to one of its form's solids, whose own colour is `form_color`.
    pub fn color_of(&self, solid_number: usize, form_color: Srgba) -> Srgba {
        let Element {
            piece, color, trim, ..
        } = &self.description;
        if self.model_color.is_some() {
            return form_color.times(Element::tint_of(color.0).faded(color.0.alpha()));
        }
        match (piece, trim) {
            (Piece::Kit(_), _) => PLACEHOLDER_COLOR,
            (_, Some(trim)) if !self.is_body(solid_number) => trim.0,
            _ => color.0,
        }
    }

    /// Its decal with this index, given the mesh that its form has for that.
    pub fn decal(&self, index: usize, mesh: Arc<Mesh>) -> ProjectedDecal {
        ProjectedDecal {
            art: self.decal_art[index].clone(),
            mesh,
            projection: self.form.projections[index],
        }
    }

    /// Whether its colour and its `opacity` leave it faint enough to see through.
    pub fn is_faint(&self) -> bool {
        let color = self.color_of(0, self.model_color.unwrap_or(Srgba::WHITE));
        color.alpha() * self.description.opacity < SEE_THROUGH_BELOW
    }
}

/// A group stands on its origin, and is only a point unless it is given a size.
fn group_bounds(group: &Element) -> Aabb {
    let size_m = group.size_m.unwrap_or_default().0;
    let half_m = size_m / 2.0;
    Aabb::from_min_max(((-half_m).with_y(0.0), half_m.with_y(size_m.y)))
}
