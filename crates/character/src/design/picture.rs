//! Lays the pictures that a character wears on the charts of its body.

use super::chart::Chart;
use super::curve::steps;
use super::face::FaceLayout;
use super::mark::{Mark, PictureTriangle};
use super::pen::Pen;
use super::ring::Ring;
use crate::figure::Figure;
use crate::outfit::WornGarment;
use crate::pose::Side;
use crate::state::ActorState;
use crate::worn_picture::WornPicture;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::{ArtPlace, GarmentKind};
use reelwright_util::math::wrap_deg;

/// The middle of a picture: as a place along the trunk, as a height in heads, and in hands from the
/// wrist.
const CHEST_AT: f32 = 0.6;
const BACK_AT: f32 = 0.58;
const HIPS_AT: f32 = 0.08;
const FOREHEAD_HEIGHT: f32 = 0.32;
const FACE_HEIGHT: f32 = -0.08;
const HAND_AT: f32 = 0.3;
/// Half the width and half the thickness of a hand, in hands.
const HAND_RADII: Vec2 = Vec2::new(0.27, 0.135);
/// A picture that is this many girths off the middle is on the side of an open top, and not under
/// it.
const BESIDE_OPENING: f32 = 0.08;
/// A picture is cut into cells of about this many degrees, within a limit.
const CELL_DEG: f32 = 14.0;
const MAX_COLUMNS: usize = 16;
const ROWS: usize = 3;
/// It wraps no further than this from its middle.
const MAX_REACH_DEG: f32 = 175.0;

/// The pictures on one garment of the trunk, or with `None` on its skin.
pub fn on_trunk(
    figure: &Figure,
    state: &ActorState,
    worn: Option<&WornGarment>,
    chart: &dyn Chart,
    pen: &Pen,
) -> Vec<Mark> {
    let mut marks = Vec::new();
    for picture in &figure.pictures {
        let middle = match picture.on {
            ArtPlace::Chest => Vec2::new(0.0, CHEST_AT),
            ArtPlace::Back => Vec2::new(180.0, BACK_AT),
            ArtPlace::Hips => Vec2::new(0.0, HIPS_AT),
            _ => continue,
        };
        let is_in_opening = picture.on != ArtPlace::Back
            && picture.offset_m.x.abs() < BESIDE_OPENING * figure.girth_m;
        let shows = worn.map_or(!figure.outfit.has_closed_top(), |worn| {
            let is_strip = matches!(
                worn.kind,
                GarmentKind::Tie | GarmentKind::Scarf | GarmentKind::Backpack | GarmentKind::Cape
            );
            !(is_strip || worn.open && is_in_opening)
        });
        if shows {
            marks.push(
                Wrapping {
                    picture,
                    figure,
                    chart,
                    middle,
                    unit_m: figure.trunk_m,
                }
                .mark(state, pen),
            );
        }
    }
    marks
}

pub fn on_head(face: &FaceLayout, place: ArtPlace, chart: &dyn Chart, pen: &Pen) -> Vec<Mark> {
    let figure = face.figure;
    let height = if place == ArtPlace::Face {
        FACE_HEIGHT
    } else {
        FOREHEAD_HEIGHT
    };
    let worn = figure.pictures.iter().filter(|picture| picture.on == place);
    worn.map(|picture| {
        Wrapping {
            picture,
            figure,
            chart,
            middle: Vec2::Y * height,
            unit_m: figure.head_m,
        }
        .mark(face.state, pen)
    })
    .collect()
}

/// Whether a mask lies over the nose, which would poke through it.
pub fn covers_nose(figure: &Figure) -> bool {
    let nose_m = Vec2::Y * (figure.skull.nose_line - FACE_HEIGHT) * figure.head_m;
    let mut masks = figure
        .pictures
        .iter()
        .filter(|picture| picture.on == ArtPlace::Face);
    masks.any(|mask| {
        (nose_m - mask.offset_m)
            .abs()
            .cmplt(mask.size_m(figure) / 2.0)
            .all()
    })
}

fn of_hand(figure: &Figure, side: Side) -> impl Iterator<Item = &WornPicture> {
    let place = match side {
        Side::Left => ArtPlace::LeftHand,
        Side::Right => ArtPlace::RightHand,
    };
    figure
        .pictures
        .iter()
        .filter(move |picture| picture.on == place)
}

/// A tube round a hand whose front is the back of the hand, if a picture is worn there.
pub fn hand_rings(
    figure: &Figure,
    side: Side,
    character_from_hand: &Affine3A,
) -> Option<Vec<Ring>> {
    of_hand(figure, side).next()?;
    let up = character_from_hand.transform_vector3(Vec3::Y);
    let front = character_from_hand.transform_vector3(Vec3::NEG_Z);
    let ring = |at: f32| Ring {
        at,
        centre_m: character_from_hand.transform_point3(Vec3::Y * at),
        side_m: up.normalize().cross(front) * HAND_RADII.x,
        front_m: front * HAND_RADII.y,
        axial_m: Vec3::ZERO,
    };
    Some(vec![ring(0.0), ring(2.0 * HAND_AT)])
}

pub fn on_hand(
    figure: &Figure,
    state: &ActorState,
    side: Side,
    chart: &dyn Chart,
    pen: &Pen,
) -> Vec<Mark> {
    let middle = Vec2::Y * HAND_AT;
    of_hand(figure, side)
        .map(|picture| {
            Wrapping {
                picture,
                figure,
                chart,
                middle,
                unit_m: figure.hand_m,
            }
            .mark(state, pen)
        })
        .collect()
}

/// One picture on one chart.
struct Wrapping<'a> {
    picture: &'a WornPicture,
    figure: &'a Figure,
    chart: &'a dyn Chart,
    /// The place that the picture's offset is from.
    middle: Vec2,
    /// The length of one unit of position along the chart.
    unit_m: f32,
}

impl Wrapping<'_> {
    fn mark(&self, state: &ActorState, pen: &Pen) -> Mark {
        let size_m = self.picture.size_m(self.figure);
        let top_left_m = self.picture.offset_m + size_m * Vec2::new(-0.5, 0.5);
        // One radius serves every row, so that the picture's sides stay upright.
        let radius_m = self.chart.ring_at(self.middle.y).side_m.length();
        let place_of = |uv: Vec2| {
            let point_m = top_left_m + uv * size_m * Vec2::new(1.0, -1.0);
            let round_deg = self.chart.front_azimuth_deg(point_m.x / radius_m);
            self.middle
                + Vec2::new(
                    round_deg.clamp(-MAX_REACH_DEG, MAX_REACH_DEG),
                    point_m.y / self.unit_m,
                )
        };

        // A chart is slit down the back, so no cell may straddle the middle line.
        let width_deg = place_of(Vec2::X).x - place_of(Vec2::ZERO).x;
        let mut columns: Vec<f32> =
            steps(((width_deg / CELL_DEG) as usize + 1).min(MAX_COLUMNS)).collect();
        columns.push((-top_left_m.x / size_m.x).clamp(0.0, 1.0));
        columns.sort_by(f32::total_cmp);
        columns.dedup_by(|next, kept| *next - *kept < 1e-3);
        let rows: Vec<f32> = steps(ROWS).collect();

        let mut triangles = Vec::new();
        for across in columns.windows(2) {
            let middle_deg = place_of(Vec2::X * across[0].midpoint(across[1])).x;
            let turn_deg = Vec2::X * (wrap_deg(middle_deg) - middle_deg);
            for down in rows.windows(2) {
                let [a, b, c, d] =
                    [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| Vec2::new(across[x], down[y]));
                for uvs in [[a, b, c], [a, c, d]] {
                    let places = uvs.map(|uv| place_of(uv) + turn_deg);
                    let is_in_sight =
                        |place: &Vec2| self.chart.angle_from_view_deg(*place).abs() < 90.0;
                    if places.iter().any(is_in_sight) {
                        let points_m = places.map(|place| self.chart.visible_point(place));
                        triangles.push(PictureTriangle { uvs, points_m });
                    }
                }
            }
        }
        let artwork = self.picture.frames.value.at(state.time_sec);
        Mark::Picture {
            texture: artwork.at_width(size_m.x * pen.resolution.px_per_m),
            triangles,
        }
    }
}
