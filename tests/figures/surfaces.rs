//! Finds and measures the surfaces of a character that is drawn as a 3D figure.

use crate::support::actor;
use glam::Vec3;
use reelwright_character::art::Part;
use reelwright_character::model::Model;
use reelwright_character::performer::Posed;
use reelwright_draw::{Camera, Frame, Item, ItemId, Pass};
use reelwright_player::Player;
use reelwright_style::Look;
use reelwright_util::SizePx;

/// The points on the chosen parts of the first actor's figure, in the world.
pub fn points_m(player: &Player, frame: u32, is_wanted: impl Fn(Part) -> bool) -> Vec<Vec3> {
    let show = player.show();
    let size = SizePx::new(640, 360);
    let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO, 0.0, 35.0, size);
    let (state, pose) = actor(player, 0, frame);
    let posed = Posed {
        figure: &show.characters[0].figure,
        state: &state,
        pose: &pose,
    };
    let model = Model::new(ItemId(0), posed, &camera);

    let mut points_m = Vec::new();
    for (part, rows_m) in model.surfaces_m(&Look::new(&show.style, size)) {
        if is_wanted(part) {
            points_m.extend(rows_m.concat());
        }
    }
    points_m
}

/// The points on one part of the first actor's figure, in the world.
pub fn part_m(player: &Player, frame: u32, wanted: Part) -> Vec<Vec3> {
    points_m(player, frame, |part| part == wanted)
}

/// The smallest box, square to the axes, that holds some points.
pub struct Bounds {
    pub min_m: Vec3,
    pub max_m: Vec3,
}

impl Bounds {
    pub fn of(points_m: &[Vec3]) -> Bounds {
        Bounds {
            min_m: points_m.iter().copied().reduce(Vec3::min).unwrap(),
            max_m: points_m.iter().copied().reduce(Vec3::max).unwrap(),
        }
    }

    pub fn middle_m(&self) -> Vec3 {
        self.min_m.midpoint(self.max_m)
    }

    pub fn size_m(&self) -> Vec3 {
        self.max_m - self.min_m
    }
}

/// The meshes in a frame's first 3D view.
pub fn items(frame: &Frame) -> &[Item] {
    for pass in &frame.passes {
        if let Pass::View { view, .. } = pass {
            return &view.items;
        }
    }
    panic!("the frame has no view")
}

/// The corners of the faces of the chosen meshes in a frame, in the world.
pub fn corners_m(frame: &Frame, is_wanted: impl Fn(&Item) -> bool) -> Vec<Vec3> {
    let mut corners_m = Vec::new();
    for item in items(frame).iter().filter(|item| is_wanted(item)) {
        for face in item.mesh.faces() {
            for corner in item.mesh.corners(face) {
                corners_m.push(item.world_from_mesh.transform_point3(corner.position_m));
            }
        }
    }
    corners_m
}
