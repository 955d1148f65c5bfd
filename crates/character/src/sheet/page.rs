//! A page of paper on which characters, labels and ruled lines are placed, to make one frame.
//!
//! Positions are in *page space*: 1920 by 1080 units with y down. The finished page is scaled to
//! fit the picture, and centred in it.

use super::studio::{self, FLIP_Y, PAGE, Spot, Studio};
use crate::animal::Quadruped;
use crate::figure::Figure;
use crate::pose::Pose;
use crate::posed::Posed;
use crate::state::ActorState;
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::{Camera, Frame, Item, ItemId, Lights, Pass, Path, TargetName, View};

use reelwright_style::Look;
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::sync::Arc;

/// The space that is left clear round the edge of a page.
pub const MARGIN: f32 = 36.0;
/// The font size of an ordinary label.
pub const LABEL_EM: f32 = 19.0;
/// The turn of a character that is shown almost from the front.
pub const NEAR_FRONT_YAW_DEG: f32 = 22.0;

const PAPER_COLOR: Srgba = Srgba::rgb(0xf6f0e2);
const RULE_COLOR: Srgba = Srgba::rgb(0xd9d0bb);
const TEXT_COLOR: Srgba = Srgba::rgb(0x4a4058);
const RULE_HALF_WIDTH: f32 = 0.75;
/// The radius and the colour of each disc of the marker on a joint.
const JOINT_DISCS: [(f32, Srgba); 2] = [(4.6, Srgba::WHITE), (3.0, Srgba::rgb(0xd6246e))];
/// The lens of the one camera that sees all the 3D figures. Its value has no effect on the picture.
const CAMERA_LENS_MM: f32 = 36.0;

/// The side of a portrait's square, in heads.
const PORTRAIT_HEADS: f32 = 1.5;
/// Where the middle of the head is in that square, as shares of its side.
const PORTRAIT_CENTRE: Vec2 = Vec2::new(0.5, 0.52);
/// Hair and hats may rise out of the square by this share of its side.
const PORTRAIT_HAT_ROOM: f32 = 0.2;
/// The room that hair and a hat need above the skull of a standing character, in heads.
const HAT_ROOM_HEADS: f32 = 0.4;
/// The place along the trunk at which a body is taken to be widest: 0 is the hips, and 1 the neck.
const WIDEST_AT: f32 = 0.3;

/// A page that is being drawn on.
pub struct Page {
    look: Look,
    size: SizePx,
    px_per_unit: f32,
    /// The flat art, back to front.
    nodes: Vec<Node>,
    /// The 3D figures, which share one view of the whole page and lie over the flat art.
    items: Vec<Item>,
    /// What lies over the figures too.
    markers: Vec<Node>,
}

impl Page {
    /// A blank page for a picture of this size. A `transparent` page has no paper.
    pub fn new(look: &Look, size: SizePx, transparent: bool) -> Page {
        let px_per_unit = (as_vec2(size) / PAGE).min_element();

        let mut nodes = Vec::new();
        if !transparent {
            // The paper is twice as large as the picture, so that its edges are never seen.
            let picture = as_vec2(size) / px_per_unit;
            let paper = Path::rectangle(PAGE / 2.0 - picture, PAGE / 2.0 + picture);
            nodes.push(Node::fill(paper, PAPER_COLOR));
        }
        Page {
            look: *look,
            size,
            px_per_unit,
            nodes,
            items: Vec::new(),
            markers: Vec::new(),
        }
    }

    /// Draws a character. `crop` has the top left and bottom right corners of the part to keep.
    pub fn figure(
        &mut self,
        figure: &Figure,
        state: &ActorState,
        spot: Spot,
        crop: Option<[Vec2; 2]>,
    ) {
        let posed = Posed {
            figure,
            state,
            pose: &Pose::solve(figure, state),
        };
        let studio = Studio::new(posed, spot, crop, self.px_per_unit, self.look);

        if figure.is_solid() {
            let id = sheet_id().nth(self.items.len());
            let items = studio.items(id, &self.camera());
            self.items.extend(items);
        } else {
            let id = sheet_id().nth(self.nodes.len());
            self.nodes.push(studio.drawing(id));
        }
    }

    /// Marks the joints of a character that stands at rest on a spot, over all else.
    pub(super) fn joints(&mut self, figure: &Figure, spot: Spot) {
        let state = ActorState::at_rest();
        let pose = Pose::solve(figure, &state);
        let posed = Posed {
            figure,
            state: &state,
            pose: &pose,
        };
        for joint_m in Studio::new(posed, spot, None, self.px_per_unit, self.look).joints_m() {
            let centre = spot.floor + joint_m * FLIP_Y * spot.units_per_m;
            for (radius, color) in JOINT_DISCS {
                self.markers
                    .push(Node::fill(Path::circle(centre, radius), color));
            }
        }
    }

    /// Draws a character's head in the square that has this top left `corner` and this `side`.
    pub fn portrait(
        &mut self,
        figure: &Figure,
        state: &ActorState,
        view_yaw_deg: f32,
        corner: Vec2,
        side: f32,
    ) {
        let units_per_m = side / PORTRAIT_HEADS / figure.head_m;
        let head_m = Pose::solve(figure, state).character_from_head().translation;
        let floor_to_head_m = studio::projected_m(figure, view_yaw_deg, head_m.into());
        let spot = Spot {
            floor: corner + PORTRAIT_CENTRE * side - floor_to_head_m * FLIP_Y * units_per_m,
            units_per_m,
            view_yaw_deg,
        };

        let crop = [corner - Vec2::Y * side * PORTRAIT_HAT_ROOM, corner + side];
        self.figure(figure, state, spot, Some(crop));
    }

    /// Writes one line of text, centred on a point of its baseline. Its font size is `em`, or less
    /// if it would be wider than `max_width`.
    pub(super) fn label(&mut self, text: &str, centre: Vec2, em: f32, max_width: f32) {
        let line = reelwright_text::shape_line(text);
        let em = em.min(max_width / line.width_em.max(1.0));

        let start = centre - Vec2::X * line.width_em * em / 2.0;
        let path = line.path.mapped(|point| start + point * Vec2::new(em, -em));
        self.nodes.push(Node::fill(path, TEXT_COLOR));
    }

    /// Rules a horizontal line.
    pub(super) fn rule(&mut self, left: f32, right: f32, y: f32) {
        let top_left = Vec2::new(left, y - RULE_HALF_WIDTH);
        let bottom_right = Vec2::new(right, y + RULE_HALF_WIDTH);
        let path = Path::rectangle(top_left, bottom_right);
        self.nodes.push(Node::fill(path, RULE_COLOR));
    }

    /// The draw list of the page.
    pub fn finish(mut self) -> Frame {
        let mut passes = Vec::new();
        if !self.items.is_empty() {
            let view = View {
                camera: self.camera(),
                background: PremulRgba::CLEAR,
                lights: Lights::default(),
                look: self.look.cel,
                items: self.items,
            };
            let target = TargetName::Stage;
            passes.push(Pass::View { target, view });
            self.nodes.push(Node::target(TargetName::Stage));
        }

        self.nodes.append(&mut self.markers);
        let scale = Vec2::splat(self.px_per_unit);
        let spare_px = as_vec2(self.size) - PAGE * self.px_per_unit;
        let art = Art {
            size: self.size,
            target_from_art: Mat3::from_scale_angle_translation(scale, 0.0, spare_px / 2.0),
            px_per_unit: self.px_per_unit,
            root: Arc::new(Group::new(sheet_id(), self.nodes)),
        };
        let target = TargetName::Page;
        passes.push(Pass::Art { target, art });
        Frame { passes }
    }

    /// The camera that sees all the 3D figures. It is at the origin, and looks down -Z.
    fn camera(&self) -> Camera {
        Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z, 0.0, CAMERA_LENS_MM, self.size)
    }
}

/// The height to leave for a standing character, with room for hair and a hat.
pub fn height_needed_m(figure: &Figure) -> f32 {
    figure.height_m + figure.head_m * HAT_ROOM_HEADS
}

/// The width to leave for a standing character. On each side of its middle that is the trunk and
/// `arm_radii` radii of an arm, or `min_heads` heads if that is more.
pub fn width_needed_m(figure: &Figure, arm_radii: f32, min_heads: f32) -> f32 {
    let body_m = figure.section_m(WIDEST_AT).x + figure.arm_radius_m() * arm_radii;
    let length_m = figure
        .quadruped
        .as_ref()
        .map_or(0.0, Quadruped::full_length_m);
    length_m.max(2.0 * body_m.max(figure.head_m * min_heads))
}

fn sheet_id() -> ItemId {
    ItemId::named("sheet")
}

fn as_vec2(size: SizePx) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}
