//! A form: the geometry of an element, apart from its place and its colours.
//!
//! An *element* is one object of a set or a prop. Elements that are alike share one form, and so
//! one mesh for each level of detail. A form knows its size and its cost without having any mesh,
//! so an element that is never drawn is never built.

use super::decal::Projection;
use super::model::{self, FittedModel};
use super::primitive;
use super::shapes::Shapes;
use crate::assets::Assets;
use crate::geometry::{Aabb, Level};
use crate::solid::Solid;
use glam::{Affine3A, Mat3A, Vec3};
use reelwright_draw::Mesh;
use reelwright_spec::doc::Element;
use reelwright_util::{Digest, Digester, HeapBytes};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A form with no more faces than this is not worth simplifying.
const MAX_PLAIN_FACES: usize = 16;
/// A decal is taken to cover one in this many of its body's faces.
const FACES_PER_DECAL_FACE: usize = 4;
/// A solid or a decal takes about as much time and memory, apart from its faces, as this many
/// faces.
const FACES_PER_PART: usize = 4;

/// In a large set, rays are tested against a body that is out by at most this fraction of its size,
/// and by at most this distance.
const RAY_ERROR_FRACTION: f32 = 0.01;
const MAX_RAY_ERROR_M: f32 = 0.02;

/// About what a mesh takes for each face, with its corners and its edges.
const BYTES_PER_FACE: usize = 290;

pub(crate) struct Form {
    source: Source,
    /// The box round its body. Trim and rivets do not count.
    pub bounds: Aabb,
    /// The box round all of it.
    pub outer_bounds: Aabb,
    /// How many faces it has at full detail, about. A model's do not count, here or at any level,
    /// since a model is never simplified.
    pub full_face_count: usize,
    /// One for each of its element's decals.
    pub(super) projections: Vec<Projection>,
    full_meshes: OnceLock<Meshes>,
    full_body: OnceLock<Solid>,
    rough_body: OnceLock<Solid>,
}

enum Source {
    Primitive(Shapes),
    Model(FittedModel),
}

/// A form's meshes at one level of detail.
pub(crate) struct Meshes {
    /// Each with a number that is the same at every level. A primitive has its body and then any
    /// details, all in white. A model has a solid for each of its parts, in the part's colour.
    pub solids: Vec<(usize, Solid)>,
    /// Each with its index among its element's decals.
    pub decals: Vec<(usize, Arc<Mesh>)>,
}

impl Form {
    fn new(element: &Element, index: usize, assets: &Assets) -> Form {
        let source = match assets.model(index) {
            Some(model) => Source::Model(FittedModel::new(element, model.clone())),
            None => Source::Primitive(primitive::shapes(element)),
        };
        let bounds = source.bounds(Affine3A::IDENTITY).unwrap_or_default();
        let detail_bounds = match &source {
            Source::Primitive(shapes) => shapes.detail_bounds(),
            Source::Model(_) => None,
        };
        let projections = std::iter::zip(&element.decals, assets.decals(index))
            .map(|(decal, art)| Projection::new(decal, art.aspect(), bounds));

        let mut form = Form {
            source,
            bounds,
            outer_bounds: detail_bounds.map_or(bounds, |details| details.union(bounds)),
            full_face_count: 0,
            projections: projections.collect(),
            full_meshes: OnceLock::new(),
            full_body: OnceLock::new(),
            rough_body: OnceLock::new(),
        };
        form.full_face_count = form.face_count(Level::FULL);
        form
    }

    /// Whether it has levels of detail. A box and a model do not.
    pub fn can_be_simplified(&self) -> bool {
        self.full_face_count > MAX_PLAIN_FACES
    }

    /// About how many faces its meshes have at a level.
    pub fn face_count(&self, level: Level) -> usize {
        let Source::Primitive(shapes) = &self.source else {
            return 0;
        };
        let of_decals = match self.kept_decals(level).count() {
            0 => 0,
            count => count * shapes.body.face_count(level).div_ceil(FACES_PER_DECAL_FACE),
        };
        shapes.face_count(level) + of_decals
    }

    /// What each copy of it costs at a level apart from its faces, as a number of faces.
    pub fn copy_cost(&self, level: Level) -> usize {
        let Source::Primitive(shapes) = &self.source else {
            return 0;
        };
        FACES_PER_PART * (shapes.solid_count(level) + self.kept_decals(level).count())
    }

    /// The box round its body in the world, unless the body has no faces.
    pub fn world_bounds(&self, world_from_element: Affine3A) -> Option<Aabb> {
        if world_from_element.matrix3 != Mat3A::IDENTITY {
            return self.source.bounds(world_from_element);
        }
        let (min_m, max_m) = self.bounds.min_max_m();
        Aabb::around([min_m, max_m].map(|corner_m| world_from_element.transform_point3(corner_m)))
    }

    /// Its meshes at full detail, which it keeps.
    pub fn full_meshes(&self) -> &Meshes {
        self.full_meshes.get_or_init(|| self.build(Level::FULL))
    }

    /// Builds its meshes afresh.
    pub fn build(&self, level: Level) -> Meshes {
        let solids: Vec<_> = match &self.source {
            Source::Primitive(shapes) => shapes.solids(level),
            Source::Model(model) => model.solids().enumerate().collect(),
        };
        let mut decals = Vec::new();
        if !self.projections.is_empty() {
            let body = self.body_among(&solids);
            for (index, projection) in self.kept_decals(level) {
                decals.push((index, Arc::new(projection.cut_from(&body))));
            }
        }
        Meshes { solids, decals }
    }

    /// All of it but its details, as one solid, which it keeps. A scan's body has no faces.
    pub fn full_body(&self) -> &Solid {
        (self.full_body).get_or_init(|| self.body_among(&self.full_meshes().solids))
    }

    /// The same body, but built afresh if it would be large to keep.
    pub fn unkept_body(&self) -> Solid {
        match &self.source {
            Source::Primitive(shapes) if self.can_be_simplified() => shapes.body.solid(Level::FULL),
            _ => self.full_body().clone(),
        }
    }

    /// Its body in just enough detail for testing lines of sight, which it keeps.
    pub fn rough_body(&self) -> &Solid {
        match &self.source {
            Source::Primitive(shapes) if self.can_be_simplified() => {
                let error_m = self.bounds.diagonal_m() as f32 * RAY_ERROR_FRACTION;
                let level = Level::within(error_m.min(MAX_RAY_ERROR_M));
                self.rough_body.get_or_init(|| shapes.body.solid(level))
            }
            _ => self.full_body(),
        }
    }

    /// About how much memory its meshes take at full detail.
    pub fn full_mesh_bytes(&self) -> usize {
        BYTES_PER_FACE
            * match &self.source {
                Source::Primitive(_) => self.full_face_count,
                Source::Model(fitted) => fitted.model.triangle_count(),
            }
    }

    fn body_among(&self, solids: &[(usize, Solid)]) -> Solid {
        match &self.source {
            Source::Primitive(_) => solids[0].1.clone(),
            Source::Model(_) => model::merged(solids),
        }
    }

    /// The decals that are not smaller than a level's error, with their indices.
    fn kept_decals(&self, level: Level) -> impl Iterator<Item = (usize, &Projection)> {
        (self.projections.iter().enumerate())
            .filter(move |(_, each)| level == Level::FULL || each.size_m() >= level.error_m())
    }
}

impl Source {
    fn bounds(&self, world_from_element: Affine3A) -> Option<Aabb> {
        match self {
            Source::Primitive(shapes) => shapes.body.bounds(world_from_element),
            Source::Model(model) => model.bounds(world_from_element),
        }
    }
}

impl HeapBytes for Meshes {
    fn heap_bytes(&self) -> usize {
        let solids = self.solids.iter().map(|(_, solid)| &solid.mesh);
        let decals = self.decals.iter().map(|(_, mesh)| mesh);
        solids.chain(decals).map(|mesh| mesh.heap_bytes()).sum()
    }
}

/// The different forms of a list of elements, while they are collected.
#[derive(Default)]
pub(crate) struct Forms {
    pub all: Vec<Arc<Form>>,
    index_by_digest: BTreeMap<Digest, usize>,
}

impl Forms {
    /// The index of the form of an element, whose files are in `assets` under `index`. The form is
    /// added if it is new.
    pub fn index_of(&mut self, element: &Element, index: usize, assets: &Assets) -> usize {
        let entry = self.index_by_digest.entry(digest(element, index, assets));
        *entry.or_insert_with(|| {
            self.all.push(Arc::new(Form::new(element, index, assets)));
            self.all.len() - 1
        })
    }
}

/// How many of a model's triangles lie under the decals of its element, counting each once for
/// every decal. The element's files are in `assets` under `index`. It is 0 if the element is no
/// model.
pub fn triangles_under_decals(element: &Element, index: usize, assets: &Assets) -> usize {
    if element.decals.is_empty() || assets.model(index).is_none() {
        return 0;
    }
    let form = Form::new(element, index, assets);
    let Source::Model(model) = &form.source else {
        return 0;
    };
    let decals_over = |(corners_m, normal): ([Vec3; 3], Vec3)| {
        let bounds = Aabb::around(corners_m).unwrap_or_default();
        let projections = form.projections.iter();
        projections
            .filter(|each| each.may_fall_on(normal, bounds))
            .count()
    };
    model.triangles().map(decals_over).sum()
}

/// A digest of all that decides an element's form.
fn digest(element: &Element, index: usize, assets: &Assets) -> Digest {
    let params = &element.params;
    let mut digester = Digester::default();
    digester
        .list(element.piece.to_string().as_bytes())
        .value(element.size_m())
        .value([element.trim.is_some(), params.fit_profile])
        .list(params.axis.map(|axis| axis as u8).as_slice())
        .list(params.fit.map(|fit| fit as u8).as_slice())
        .list(params.inner_diameter.as_slice())
        .list(params.rivets.as_slice());
    if assets.model(index).is_some() {
        digester.list(assets.file_digests(index));
    }
    for outline in params.profile.iter().flat_map(|profile| profile.outlines()) {
        digester.value(b'p').list(outline);
    }
    for opening in [&params.opening].into_iter().chain(&params.openings) {
        if let Some((shape, size_m)) = opening.outline_m() {
            digester.value([b'o', shape as u8]).value(size_m);
            digester.value([opening.opening_offset_x, opening.opening_offset_y]);
        }
    }
    for (decal, art) in std::iter::zip(&element.decals, assets.decals(index)) {
        digester.value([b'd', decal.face as u8]).value(art.aspect());
        digester.list(decal.rect.as_slice());
    }
    digester.finish()
}
