//! Gathers a figure's flat polygons into the items of a view, one for each run of a colour.

use glam::{Affine3A, Mat3, Vec3, Vec4};
use reelwright_draw::{Blend, Depth, Item, ItemId, Material, MeshBuilder};
use reelwright_util::polygon::clip_into;
use reelwright_util::{PremulRgba, Srgba};

/// How a polygon uses depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coat {
    Solid,
    /// It lies on a solid one, and over the marks before it.
    Mark,
    /// The line along an edge, half of which has nothing under it.
    Edge,
}

/// Where a figure goes in a view.
pub struct Setting {
    /// It may stretch and shear.
    pub world_from_character: Affine3A,
    /// Only what is on the positive side of each of these planes in the world is kept.
    pub window: Vec<Vec4>,
}

pub struct Coats<'a> {
    setting: &'a Setting,
    normal_from_character: Mat3,
    runs: Vec<(PremulRgba, Coat, MeshBuilder)>,
    /// The runs from this one on may still be added to.
    open_from: usize,
    kept: [Vec<Vec3>; 2],
}

impl<'a> Coats<'a> {
    pub fn new(setting: &'a Setting) -> Coats<'a> {
        let normal_from_character = Mat3::from(setting.world_from_character.matrix3)
            .inverse()
            .transpose();
        Coats {
            setting,
            normal_from_character,
            runs: Vec::new(),
            open_from: 0,
            kept: Default::default(),
        }
    }

    /// What is added from now on goes over all that was added before.
    pub fn next(&mut self) {
        self.open_from = self.runs.len().saturating_sub(1);
    }

    pub fn add(
        &mut self,
        color: PremulRgba,
        coat: Coat,
        normal: Vec3,
        points_m: impl Iterator<Item = Vec3>,
    ) {
        // Points are kept as offsets from the feet, where they are most exact.
        let (frame, [kept, spare]) = (&self.setting.world_from_character, &mut self.kept);
        kept.clear();
        kept.extend(points_m.map(|point_m| frame.transform_vector3(point_m)));
        for plane in &self.setting.window {
            let distance = |point_m: &Vec3| {
                f64::from(plane.dot((*point_m + Vec3::from(frame.translation)).extend(1.0)))
            };
            clip_into(kept, spare, distance, |a, b, share| a.lerp(b, share as f32));
            std::mem::swap(kept, spare);
        }
        if kept.len() < 3 {
            return;
        }
        let known = (self.open_from..self.runs.len())
            .rfind(|&index| (self.runs[index].0, self.runs[index].1) == (color, coat));
        let index = known.unwrap_or(self.runs.len());
        self.runs.extend(
            known
                .is_none()
                .then(|| (color, coat, MeshBuilder::default())),
        );
        self.runs[index].2.flat_face(
            kept.iter().copied(),
            (self.normal_from_character * normal).normalize_or(Vec3::Z),
        );
    }

    /// `seen` gives each colour as it reaches the viewer.
    pub fn finish(self, id: ItemId, seen: impl Fn(Srgba) -> Srgba) -> Vec<Item> {
        let world_from_mesh =
            Affine3A::from_translation(self.setting.world_from_character.translation.into());
        let item = |(index, (color, coat, mesh)): (usize, (PremulRgba, Coat, MeshBuilder))| Item {
            world_from_mesh,
            two_sided: true,
            blend: if color.is_opaque() {
                Blend::Opaque
            } else {
                Blend::Alpha
            },
            depth: Depth {
                write: coat != Coat::Mark,
                layer: [0, 2, 4][coat as usize],
                ..Depth::SOLID
            },
            ..Item::new(
                id.nth(index),
                mesh.build().into(),
                Material::Unlit(seen(color.straight()).premultiplied()),
            )
        };
        self.runs.into_iter().enumerate().map(item).collect()
    }
}
