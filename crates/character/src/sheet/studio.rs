//! Draws one character for a page, in a plain *studio* light and from a studio camera of its own.
//!
//! *Page space* is 1920 by 1080 units with y down. *Studio space* is metres from the floor under
//! the character, with +Y up and the studio camera on the +Z side. Each character has its own
//! camera, so that all are seen from the same angle wherever they are on the page.

use crate::appearance::Appearance;
use crate::art::{self, Lighting, Projection, Subject};
use crate::design::pen::Pen;
use crate::figure::Figure;
use crate::model::{self, Placement};
use crate::pose::Joint;
use crate::posed::Posed;
use crate::shade::Shade;
use glam::{Affine2, Affine3A, Mat3, Vec2, Vec3, Vec4};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{Camera, Item, ItemId, Path};
use reelwright_spec::doc::ShadingModel;
use reelwright_style::{Look, Tones};

/// The size of page space.
pub const PAGE: Vec2 = Vec2::new(1920.0, 1080.0);
/// Multiplying by this takes a vector with y up to one with y down, or back.
pub const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// The studio camera's height and distance, in heights of the character.
const CAMERA_HEIGHT: f32 = 1.1;
const CAMERA_DISTANCE: f32 = 8.0;
/// The key light is above, in front and to the left of the picture.
const TOWARD_KEY: Vec3 = Vec3::new(-0.5, 0.6, 0.62);
/// What colours are multiplied by in shade.
const SHADE: Vec3 = Vec3::new(0.66, 0.6, 0.76);
/// A sheet's drawings are small, so their outline is held to this share of the head's height.
const MAX_LINE_HEADS: f32 = 0.026;

/// Where a character goes on a page.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The point of the page that shows the floor under the character's hips.
    pub floor: Vec2,
    /// Its scale, in page units.
    pub units_per_m: f32,
    /// How far it is turned from facing the viewer.
    pub view_yaw_deg: f32,
}

/// One character, set up to be drawn at one spot.
pub struct Studio<'a> {
    posed: Posed<'a>,
    spot: Spot,
    /// The top left and bottom right corners of the part of the page that it is cropped to.
    crop: Option<[Vec2; 2]>,
    px_per_unit: f32,
    look: Look,
}

impl<'a> Studio<'a> {
    /// Sets up the character, with the style's line width capped by [`MAX_LINE_HEADS`].
    pub fn new(
        posed: Posed<'a>,
        spot: Spot,
        crop: Option<[Vec2; 2]>,
        px_per_unit: f32,
        look: Look,
    ) -> Studio<'a> {
        let mut studio = Studio {
            posed,
            spot,
            crop,
            px_per_unit,
            look,
        };
        let max_line_px = MAX_LINE_HEADS * posed.figure.head_m * studio.px_per_m();
        studio.look.character_line_px = look.character_line_px.min(max_line_px);
        studio
    }

    fn subject(&self) -> Subject<'_> {
        let Posed {
            figure,
            state,
            pose,
        } = self.posed;
        Subject {
            figure,
            state,
            pose,
            look: &self.look,
            projection: projection(figure, self.spot.view_yaw_deg, state.squash),
        }
    }

    /// Where the joints that turn are drawn, in metres right and up from the floor.
    pub fn joints_m(&self) -> Vec<Vec2> {
        let subject = self.subject();
        let joints_m = match &self.posed.figure.appearance {
            Appearance::Puppet(puppet) => return puppet.value.joints_m(&subject),
            Appearance::Skinned(model) => model.value.joints_m(self.posed),
            Appearance::Designed => {
                let turning = Joint::ALL.into_iter().filter(|joint| joint.turns());
                turning
                    .map(|joint| self.posed.pose.joint_m(joint))
                    .collect()
            }
        };
        joints_m
            .into_iter()
            .map(|joint_m| subject.projection.point(joint_m))
            .collect()
    }

    /// The character as a flat drawing, in page space.
    pub fn drawing(&self, id: ItemId) -> Node {
        let lighting = Lighting {
            tones: self.tones(),
            toward_key: TOWARD_KEY,
            toward_rim: Vec3::X,
            shade: Default::default(),
        };
        let drawing = art::draw(id, &self.subject(), lighting, self.px_per_m());

        let scale = FLIP_Y * self.spot.units_per_m;
        let placed = Node::Group(Group {
            parent_from_group: Affine2::from_scale_angle_translation(scale, 0.0, self.spot.floor),
            ..std::sync::Arc::unwrap_or_clone(drawing.root)
        });
        Node::Group(Group {
            clip: self.crop.map(|[min, max]| Path::rectangle(min, max)),
            ..Group::new(id.child("window"), vec![placed])
        })
    }

    /// The character as a 3D figure, for `page_camera`, which is at the origin and looks down -Z.
    pub fn items(&self, id: ItemId, page_camera: &Camera) -> impl Iterator<Item = Item> + use<> {
        let Posed { figure, state, .. } = self.posed;
        let eye_m = Vec3::new(0.0, CAMERA_HEIGHT, CAMERA_DISTANCE) * figure.height_m;
        let studio_from_character = Affine3A::from_rotation_y(self.spot.view_yaw_deg.to_radians());
        let placement = Placement {
            world_from_character: self.world_from_studio(eye_m, page_camera)
                * studio_from_character,
            clip_planes: self.crop_planes(page_camera),
        };

        let mut pen = Pen::new(&self.look, self.px_per_m(), figure.height_m, state);
        pen.look.cel.haze_per_m = 0.0;
        let lighting = model::Lighting {
            tones: self.tones(),
            toward_key: TOWARD_KEY,
            toward_rim: Vec3::X,
            lamp: None,
            shade: &Shade::default(),
        };
        let shown = model::items(
            id,
            self.posed,
            pen,
            &lighting,
            &studio_from_character,
            eye_m,
            &placement,
        );
        shown.items.into_iter().chain(shown.translucent)
    }

    /// Scales and shears studio space, so that the page's camera sees the character at its spot
    /// just as the studio camera at `eye_m` would see it.
    fn world_from_studio(&self, eye_m: Vec3, page_camera: &Camera) -> Affine3A {
        // The floor point goes on the ray through the spot, at the studio camera's distance.
        let slope = self.slope_to(self.spot.floor, page_camera);
        let floor_m = slope.extend(-1.0) * eye_m.z;
        let scale = self.px_per_m() * eye_m.z / page_camera.focal_px;

        // Studio Z is sheared so that `eye_m` lands on the origin, where the page's camera is.
        let z_axis = (Vec2::Y * -eye_m.y * scale / eye_m.z - slope).extend(1.0);
        let axes = Mat3::from_cols(Vec3::X * scale, Vec3::Y * scale, z_axis);
        Affine3A::from_mat3_translation(axes, floor_m)
    }

    /// The planes through the page's camera and each edge of the crop. Their normals point inward.
    fn crop_planes(&self, page_camera: &Camera) -> Vec<Vec4> {
        let Some(corners) = self.crop else {
            return Vec::new();
        };
        let [top_left, bottom_right] = corners.map(|corner| self.slope_to(corner, page_camera));
        vec![
            Vec4::new(1.0, 0.0, top_left.x, 0.0),
            Vec4::new(-1.0, 0.0, -bottom_right.x, 0.0),
            Vec4::new(0.0, -1.0, -top_left.y, 0.0),
            Vec4::new(0.0, 1.0, bottom_right.y, 0.0),
        ]
    }

    /// How far right and up the ray to a point of the page goes, for each metre of depth.
    fn slope_to(&self, point: Vec2, page_camera: &Camera) -> Vec2 {
        (point - PAGE / 2.0) * FLIP_Y * self.px_per_unit / page_camera.focal_px
    }

    fn px_per_m(&self) -> f32 {
        self.spot.units_per_m * self.px_per_unit
    }

    fn tones(&self) -> Tones {
        if self.look.model == ShadingModel::Flat {
            return Tones::FLAT;
        }
        Tones {
            shade: SHADE,
            ..Tones::FLAT
        }
    }
}

/// Where the studio camera sees a point of character space: metres right and up from the floor
/// under the hips.
pub fn projected_m(figure: &Figure, view_yaw_deg: f32, point_m: Vec3) -> Vec2 {
    projection(figure, view_yaw_deg, 0.0).point(point_m)
}

fn projection(figure: &Figure, view_yaw_deg: f32, squash: f32) -> Projection {
    let height_m = CAMERA_HEIGHT * figure.height_m;
    let distance_m = CAMERA_DISTANCE * figure.height_m;
    Projection::new(view_yaw_deg, height_m, distance_m, squash)
}
