//! Draws thin glass, which tints and reflects but bends nothing.
//!
//! Each piece of a pane is drawn twice. The first layer multiplies what is behind it by the light
//! that the glass lets through. The second lays the reflection over that, with a screen blend.
//! Faces in one plane form a *sheet*, which has a texture for each layer. Curved facets are small
//! enough to be coloured at their corners. *Mesh space* is that of the glass's own mesh.

use super::color::{premultiplied, srgb_levels};
use super::fresnel::{Fresnel, iors};
use super::probe::ReflectionProbe;
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::mesh::{Face, Vertex};
use reelwright_draw::{Blend, Camera, Item, Material, Mesh, MeshBuilder, Picture, Texture};
use reelwright_stage::{Aabb, GlassSolid};
use reelwright_style::Look;
use reelwright_util::{PremulRgba, SizePx};
use std::sync::Arc;

/// A pane's reflection probe stands this far off it, clear of its frame.
const PROBE_CLEARANCE_M: f32 = 0.15;

/// A reflection is faint, so a sheet has only one texel for this many pixels each way.
const PX_PER_TEXEL: f32 = 4.0;
const MAX_TEXELS_PER_SIDE: f32 = 160.0;
/// A camera that is nearer than this to a sheet's middle gets no more texels.
const MIN_CAMERA_DISTANCE_M: f32 = 0.15;

/// How the two layers are blended. Every pair in this file is in this order.
const BLENDS: [Blend; 2] = [Blend::Multiply, Blend::Screen];

/// One layer of one piece of a pane.
type Layer = (Mesh, Material);

/// From the middle of a pane to its probe, which is off whichever broad side faces `toward_eye`.
pub(super) fn probe_offset_m(solid: &GlassSolid, toward_eye: Vec3) -> Vec3 {
    let corners = solid
        .mesh
        .faces()
        .iter()
        .flat_map(|face| solid.mesh.corners(face));
    let bounds = Aabb::around(corners.map(|corner| corner.position_m));
    let (min_m, max_m) = bounds.unwrap_or_default().min_max_m();
    let size_m = max_m - min_m;

    let thinnest = size_m.min_position();
    let normal = solid
        .world_from_mesh
        .transform_vector3(Vec3::AXES[thinnest]);
    normal * (size_m[thinnest] / 2.0 + PROBE_CLEARANCE_M).copysign(normal.dot(toward_eye))
}

/// The items that draw the faces of a pane that look toward a camera.
pub(super) fn draw(
    solid: &GlassSolid,
    probe: &ReflectionProbe,
    camera: &Camera,
    look: &Look,
) -> Vec<Item> {
    let mesh = &*solid.mesh;
    let eye_m = solid
        .world_from_mesh
        .inverse()
        .transform_point3(camera.position_m);
    let is_front = |face: &&Face| {
        let corner = mesh.corners(face).first();
        corner.is_some_and(|corner| face.normal.dot(eye_m - corner.position_m) > 0.0)
    };
    let fronts = mesh.faces().iter().filter(is_front);
    let (curved, mut flat): (Vec<_>, Vec<_>) = fronts.partition(|face| face.smooth);
    flat.sort_by_key(|face| plane_bits(mesh, face));

    let pane = Pane {
        solid,
        probe,
        camera,
        look,
        tint: solid.tint.linear(),
    };
    let sheets = flat.chunk_by(|one, next| plane_bits(mesh, one) == plane_bits(mesh, next));
    let mut pieces: Vec<_> = sheets.map(|faces| pane.sheet_layers(faces)).collect();
    if !curved.is_empty() {
        pieces.push(pane.curved_layers(&curved));
    }

    let mut items = Vec::new();
    for layers in pieces {
        for ((mesh, material), blend) in layers.into_iter().zip(BLENDS) {
            let mut item = Item::new(solid.id.nth(items.len()), Arc::new(mesh), material);
            item.world_from_mesh = solid.world_from_mesh;
            items.push(item.blended(blend));
        }
    }
    items
}

/// A face's normal and offset, as bits that can be sorted and compared.
fn plane_bits(mesh: &Mesh, face: &Face) -> [u32; 4] {
    let offset_m = face.normal.dot(mesh.corners(face)[0].position_m);
    face.normal.extend(offset_m).to_array().map(f32::to_bits)
}

/// A pane, as one camera sees it.
struct Pane<'a> {
    solid: &'a GlassSolid,
    probe: &'a ReflectionProbe,
    camera: &'a Camera,
    look: &'a Look,
    /// The fraction of each channel that the glass does not absorb.
    tint: Vec3,
}

/// Whether a reflection shows the key (main) light itself, as a bright disc.
#[derive(Clone, Copy)]
enum Glint {
    Shown,
    /// On a flat sheet it would be a glare across the whole of the glass.
    LeftOut,
}

impl Pane<'_> {
    /// The colours of the two layers at a point with some normal, both of which are in mesh space.
    fn colors_at(&self, point_m: Vec3, normal: Vec3, glint: Glint) -> [PremulRgba; 2] {
        let point_m = self.solid.world_from_mesh.transform_point3(point_m);
        let normal = self.solid.world_from_mesh.transform_vector3(normal);
        let (direction, distance_m) = (point_m - self.camera.position_m).normalize_and_length();
        let opacity = self.solid.tint.alpha() * (1.0 - self.look.haze_at(distance_m));

        // Each of its two surfaces reflects a fraction r. With all that goes to and fro between
        // them, the pane reflects r + (1 - r)² r (1 + r² + r⁴ + ...), which is 2r / (1 + r).
        let cosine = -direction.dot(normal);
        let once = iors(&self.solid.glass).map(|ior| Fresnel::new(cosine, ior).reflectance);
        let reflectance = 2.0 * Vec3::from(once) / (1.0 + Vec3::from(once));
        let transmitted = premultiplied(srgb_levels(self.tint * (1.0 - reflectance)), opacity);

        let mirrored = direction.reflect(normal);
        let key_light = match glint {
            Glint::Shown => self.probe.glint(mirrored),
            Glint::LeftOut => Vec3::ZERO,
        };
        let levels = srgb_levels((self.probe.light(point_m, mirrored) + key_light) * reflectance);

        // The reflection gets the least alpha that can hold its colour, so that on a transparent
        // background a dark reflection hides nothing.
        let brightest = levels.max_element().max(1.0);
        let reflected = premultiplied(levels * (255.0 / brightest), opacity * brightest / 255.0);
        [transmitted, reflected]
    }

    /// The layers for faces that are all in one plane.
    fn sheet_layers(&self, faces: &[&Face]) -> [Layer; 2] {
        let source = &self.solid.mesh;
        let normal = faces[0].normal;
        let sheet = Sheet::new(faces.iter().flat_map(|face| source.corners(face)), normal);

        let size = self.texture_size(&sheet);
        let texel_counts = Vec2::new(size.width as f32, size.height as f32);
        let mut colors = Vec::with_capacity(size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                let uv = (Vec2::new(x as f32, y as f32) + 0.5) / texel_counts;
                colors.push(self.colors_at(sheet.point_m(uv), normal, Glint::LeftOut));
            }
        }

        std::array::from_fn(|layer| {
            let mapped = |corner: &Vertex| Vertex {
                uv: sheet.uv_of(corner.position_m),
                ..*corner
            };
            let mut mesh = MeshBuilder::default();
            for face in faces {
                mesh.face(source.corners(face).iter().map(mapped), normal, false);
            }
            let pixels = colors.iter().map(|pair| pair[layer]).collect();
            (
                mesh.build(),
                Material::UnlitTextured(Arc::new(Texture::new(Picture { size, pixels }))),
            )
        })
    }

    fn texture_size(&self, sheet: &Sheet) -> SizePx {
        let middle_m = self
            .solid
            .world_from_mesh
            .transform_point3(sheet.point_m(Vec2::splat(0.5)));
        let distance_m = middle_m
            .distance(self.camera.position_m)
            .max(MIN_CAMERA_DISTANCE_M);
        let texels = sheet.size_m * self.camera.focal_px / (PX_PER_TEXEL * distance_m);
        let texels = texels
            .clamp(Vec2::ONE, Vec2::splat(MAX_TEXELS_PER_SIDE))
            .ceil();
        SizePx::new(texels.x as u32, texels.y as u32)
    }

    /// The layers for the facets of curved surfaces.
    fn curved_layers(&self, faces: &[&Face]) -> [Layer; 2] {
        let mut meshes = [MeshBuilder::default(), MeshBuilder::default()];
        for face in faces {
            let corners = self.solid.mesh.corners(face);
            let colors: Vec<_> = (corners.iter())
                .map(|corner| self.colors_at(corner.position_m, corner.normal, Glint::Shown))
                .collect();
            for (layer, mesh) in meshes.iter_mut().enumerate() {
                let colored = (corners.iter().zip(&colors)).map(|(corner, pair)| Vertex {
                    color: pair[layer],
                    ..*corner
                });
                mesh.face(colored, face.normal, false);
            }
        }
        meshes.map(|mesh| (mesh.build(), Material::VertexColors))
    }
}

/// The rectangle round some faces in one plane. Texture coordinates run from 0 to 1 across it.
struct Sheet {
    /// *Sheet space* is mesh space, turned so that its z is along the faces' normal.
    mesh_from_sheet: Mat3,
    /// The rectangle's least corner and its size, in sheet space.
    corner_m: Vec3,
    size_m: Vec2,
}

impl Sheet {
    fn new<'a>(corners: impl Iterator<Item = &'a Vertex>, normal: Vec3) -> Sheet {
        let across = Vec3::AXES[normal.abs().min_position()]
            .reject_from(normal)
            .normalize();
        let mesh_from_sheet = Mat3::from_cols(across, normal.cross(across), normal);

        let corners_m = corners.map(|corner| mesh_from_sheet.transpose() * corner.position_m);
        let (min_m, max_m) = Aabb::around(corners_m).unwrap_or_default().min_max_m();
        let size_m = (max_m - min_m).truncate().max(Vec2::splat(f32::EPSILON));
        Sheet {
            mesh_from_sheet,
            corner_m: min_m,
            size_m,
        }
    }

    /// Takes texture coordinates to mesh space.
    fn point_m(&self, uv: Vec2) -> Vec3 {
        self.mesh_from_sheet * (self.corner_m + (uv * self.size_m).extend(0.0))
    }

    /// Takes a point of mesh space to texture coordinates.
    fn uv_of(&self, point_m: Vec3) -> Vec2 {
        (self.mesh_from_sheet.transpose() * point_m - self.corner_m).truncate() / self.size_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn texture_coordinates_span_a_slanted_sheet_and_lead_back_to_it() {
        let far_m = vec3(2.0, 4.0, -3.0);
        let corners = [Vec3::ZERO, Vec3::X * 2.0, far_m, far_m.with_x(0.0)].map(Vertex::at);
        let sheet = Sheet::new(corners.iter(), vec3(0.0, 0.6, 0.8));

        assert!(sheet.size_m.abs_diff_eq(Vec2::new(2.0, 5.0), 1e-5));
        assert!(sheet.uv_of(far_m).abs_diff_eq(Vec2::ONE, 1e-5));
        assert!(
            sheet
                .point_m(Vec2::splat(0.5))
                .abs_diff_eq(far_m / 2.0, 1e-5)
        );
    }
}
