//! Thin glass. It bends nothing: what is behind it is multiplied by what it lets through, and its reflection laid on that.

use super::{Surroundings, encoded, fresnel, iors, premultiplied};
use glam::{Vec2, Vec3};
use reelwright_draw::mesh::{Face, Vertex};
use reelwright_draw::{Blend, Camera, Item, Material, MeshBuilder, Picture, Texture};
use reelwright_stage::Glazing;
use reelwright_style::Look;
use reelwright_util::{PremulRgba, SizePx};
use std::sync::Arc;

/// A pane's surroundings are seen from this far off it, clear of its frame.
const STAND_OFF_M: f32 = 0.15;
/// A reflection is faint, and has a texel for this many pixels, up to this many a side.
const PX_PER_TEXEL: f32 = 4.0;
const LONGEST_SIDE: f32 = 160.0;
const BLENDS: [Blend; 2] = [Blend::Multiply, Blend::Screen];

fn bounds_m(points_m: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points_m.fold([Vec3::MAX, Vec3::MIN], |[low_m, high_m], point_m| {
        [low_m.min(point_m), high_m.max(point_m)]
    })
}

/// From its middle to a point off whichever of its broad sides looks along `toward`.
pub(super) fn clearance_m(glazing: &Glazing, toward: Vec3) -> Vec3 {
    let corners = glazing
        .mesh
        .faces()
        .iter()
        .flat_map(|face| glazing.mesh.corners(face));
    let [low_m, high_m] = bounds_m(corners.map(|corner| corner.position_m));
    let thinnest = (high_m - low_m).min_position();
    let axis = glazing
        .world_from_mesh
        .transform_vector3(Vec3::AXES[thinnest]);
    axis * ((high_m - low_m)[thinnest] / 2.0 + STAND_OFF_M).copysign(axis.dot(toward))
}

struct Pane<'a> {
    glazing: &'a Glazing,
    surroundings: &'a Surroundings,
    camera: &'a Camera,
    look: &'a Look,
    tint: Vec3,
}

pub(super) fn draw(
    glazing: &Glazing,
    surroundings: &Surroundings,
    camera: &Camera,
    look: &Look,
) -> Vec<Item> {
    let (pane, mesh) = (
        Pane {
            glazing,
            surroundings,
            camera,
            look,
            tint: glazing.tint.linear(),
        },
        &glazing.mesh,
    );
    let eye_m = glazing
        .world_from_mesh
        .inverse()
        .transform_point3(camera.position_m);
    let is_seen = |face: &&Face| {
        mesh.corners(face)
            .first()
            .is_some_and(|corner| face.normal.dot(eye_m - corner.position_m) > 0.0)
    };
    let (curved, mut flat): (Vec<_>, Vec<_>) = mesh
        .faces()
        .iter()
        .filter(is_seen)
        .partition(|face| face.smooth);
    let plane_of = |face: &&Face| {
        face.normal
            .extend(face.normal.dot(mesh.corners(face)[0].position_m))
            .to_array()
            .map(f32::to_bits)
    };
    flat.sort_by_key(plane_of);
    let sheets = flat
        .chunk_by(|a, b| plane_of(a) == plane_of(b))
        .map(|faces| pane.flat(faces));
    let coats = sheets
        .chain((!curved.is_empty()).then(|| pane.curved(&curved)))
        .flat_map(|pair| pair.into_iter().zip(BLENDS));
    let item = |(index, ((mesh, material), blend)): (usize, ((MeshBuilder, Material), Blend))| {
        Item {
            world_from_mesh: glazing.world_from_mesh,
            ..Item::new(glazing.id.nth(index), Arc::new(mesh.build()), material)
        }
        .blended(blend)
    };
    coats.enumerate().map(item).collect()
}

impl Pane<'_> {
    /// What it lets through, and what it reflects, at a point of its own frame.
    fn colors(&self, point_m: Vec3, normal: Vec3, glints: bool) -> [PremulRgba; 2] {
        let placed = &self.glazing.world_from_mesh;
        let (point_m, normal) = (
            placed.transform_point3(point_m),
            placed.transform_vector3(normal),
        );
        let (way, distance_m) = (point_m - self.camera.position_m).normalize_and_length();
        // It has two surfaces, and what goes to and fro between them sums to this.
        let once =
            Vec3::from(iors(&self.glazing.glass).map(|ior| fresnel(-way.dot(normal), ior).0));
        let (reflected, back) = (2.0 * once / (1.0 + once), way.reflect(normal));
        let glint = if glints {
            self.surroundings.glint(back)
        } else {
            Vec3::ZERO
        };
        let strength = self.glazing.tint.alpha() * (1.0 - self.look.haze_at(distance_m));
        let image = encoded((self.surroundings.light(point_m, back) + glint) * reflected);
        let brightest = image.max_element().max(1.0);
        [
            premultiplied(encoded(self.tint * (1.0 - reflected)), strength),
            premultiplied(image * (255.0 / brightest), strength * brightest / 255.0),
        ]
    }

    /// Faces in one plane share two textures. The key would glare across the whole of them, and is left out.
    fn flat(&self, faces: &[&Face]) -> [(MeshBuilder, Material); 2] {
        let (mesh, normal) = (&self.glazing.mesh, faces[0].normal);
        let across = Vec3::AXES[normal.abs().min_position()]
            .reject_from(normal)
            .normalize();
        let mesh_from_sheet = glam::Mat3::from_cols(across, normal.cross(across), normal);
        let on_sheet_m = |corner: &Vertex| mesh_from_sheet.transpose() * corner.position_m;
        let [low_m, high_m] = bounds_m(
            faces
                .iter()
                .flat_map(|face| mesh.corners(face))
                .map(on_sheet_m),
        );
        let size_m = (high_m - low_m).truncate().max(Vec2::splat(f32::EPSILON));
        let point_m = |uv: Vec2| mesh_from_sheet * (low_m + (uv * size_m).extend(0.0));
        let distance_m = self
            .glazing
            .world_from_mesh
            .transform_point3(point_m(Vec2::splat(0.5)))
            .distance(self.camera.position_m);
        let sides = (size_m * self.camera.focal_px / (PX_PER_TEXEL * distance_m.max(STAND_OFF_M)))
            .clamp(Vec2::ONE, Vec2::splat(LONGEST_SIDE))
            .ceil();
        let size = SizePx::new(sides.x as u32, sides.y as u32);
        let texel = |index: u32| {
            self.colors(
                point_m(
                    (Vec2::new((index % size.width) as f32, (index / size.width) as f32) + 0.5)
                        / sides,
                ),
                normal,
                false,
            )
        };
        let texels: Vec<_> = (0..size.area() as u32).map(texel).collect();
        [0, 1].map(|coat| {
            let (picture, mut builder) = (
                Picture {
                    size,
                    pixels: texels.iter().map(|pair| pair[coat]).collect(),
                },
                MeshBuilder::default(),
            );
            let mapped = |corner: &Vertex| Vertex {
                uv: (on_sheet_m(corner) - low_m).truncate() / size_m,
                ..*corner
            };
            faces.iter().for_each(|face| {
                builder.face(mesh.corners(face).iter().map(mapped), normal, false)
            });
            (builder, Material::Textured(Arc::new(Texture::new(picture))))
        })
    }

    /// Facets are small enough to be coloured at their corners.
    fn curved(&self, faces: &[&Face]) -> [(MeshBuilder, Material); 2] {
        let mut builders = [MeshBuilder::default(), MeshBuilder::default()];
        for face in faces {
            let corners = self.glazing.mesh.corners(face).iter();
            let corners: Vec<_> = corners
                .map(|corner| (corner, self.colors(corner.position_m, corner.normal, true)))
                .collect();
            for (coat, builder) in builders.iter_mut().enumerate() {
                builder.face(
                    corners.iter().map(|&(corner, colors)| Vertex {
                        color: colors[coat],
                        ..*corner
                    }),
                    face.normal,
                    false,
                );
            }
        }
        builders.map(|builder| (builder, Material::VertexColors))
    }
}
