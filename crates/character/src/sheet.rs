//! Model sheets: a character from every side, with its expressions, mouths and gestures; and a cast side by side.
//!
//! A sheet is laid out on a page 1920 by 1080 with y down, which is then fitted to the picture.

use crate::art::{self, Lens, Lighting, Sitter};
use crate::design::pen::Pen;
use crate::model::{self, Setting};
use crate::performer::Posed;
use crate::rig::FACE;
use crate::state::GestureState;
use crate::{ActorState, Figure, Pose};
use glam::{Affine2, Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::{Camera, Frame, Item, ItemId, Lights, Pass, Path, TargetName, View};
use reelwright_spec::doc::rig::DrawnAs;
use reelwright_spec::doc::{Anchor, Gesture, Hand, ShadingModel};
use reelwright_style::{Look, Tones};
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::sync::Arc;

const PAGE: Vec2 = Vec2::new(1920.0, 1080.0);
const MARGIN: f32 = 36.0;
const PAPER: Srgba = Srgba::rgb(0xf6f0e2);
const RULE: Srgba = Srgba::rgb(0xd9d0bb);
const LETTERING: Srgba = Srgba::rgb(0x4a4058);
const LABEL_EM: f32 = 19.0;
const TITLE_EM: f32 = 44.0;
const STUDIO_SHADE: Vec3 = Vec3::new(0.66, 0.6, 0.76);
/// The studio's camera is far off and a little above the waist, in heights of the character.
const STUDIO_EYE: Vec2 = Vec2::new(1.1, 8.0);
const TURNAROUND: [(&str, f32); 5] = [
    ("front", 0.0),
    ("three-quarter", 40.0),
    ("profile", 90.0),
    ("back three-quarter", 140.0),
    ("back", 180.0),
];
const PORTRAIT_YAW_DEG: f32 = 22.0;
const GESTURE_YAW_DEG: f32 = 30.0;

/// A page that is being drawn on.
pub struct Page {
    look: Look,
    size: SizePx,
    px_per_unit: f32,
    nodes: Vec<Node>,
    /// The 3D figures, which share one view of the whole page.
    models: Vec<Item>,
}

/// Where a figure goes on a page.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The point of the page that is under its hips, on the floor.
    pub floor: Vec2,
    pub units_per_m: f32,
    pub view_yaw_deg: f32,
}

impl Page {
    pub fn new(look: &Look, size: SizePx, transparent: bool) -> Page {
        let size_px = Vec2::new(size.width as f32, size.height as f32);
        let px_per_unit = (size_px / PAGE).min_element();
        let paper = Node::fill(
            Path::rectangle(
                PAGE / 2.0 - size_px / px_per_unit,
                PAGE / 2.0 + size_px / px_per_unit,
            ),
            PAPER,
        );
        Page {
            look: *look,
            size,
            px_per_unit,
            nodes: [paper].into_iter().filter(|_| !transparent).collect(),
            models: Vec::new(),
        }
    }

    /// Draws a figure in studio light; only what is between the corners of `window`, if there is one.
    pub fn figure(
        &mut self,
        figure: &Figure,
        state: &ActorState,
        spot: Spot,
        window: Option<[Vec2; 2]>,
    ) {
        /// A sheet's drawings are small, so they take a finer line than a shot would: at most this share of a head.
        const HEAVIEST_LINE: f32 = 0.026;
        let (pose, px_per_m) = (
            Pose::solve(figure, state),
            spot.units_per_m * self.px_per_unit,
        );
        let mut look = self.look;
        look.character_line_px = look
            .character_line_px
            .min(HEAVIEST_LINE * figure.head_m * px_per_m);
        let tones = if look.model == ShadingModel::Flat {
            Tones::FLAT
        } else {
            Tones {
                shade: STUDIO_SHADE,
                ..Tones::FLAT
            }
        };
        let lighting = Lighting {
            tones,
            toward_key: Vec3::new(-0.5, 0.6, 0.62),
            toward_rim: Vec3::X,
        };
        if figure.rig.drawn_as == DrawnAs::Figure {
            return self.model(
                Posed {
                    figure,
                    state,
                    pose: &pose,
                },
                &look,
                lighting,
                spot,
                window,
            );
        }
        let lens = Lens::new(
            spot.view_yaw_deg,
            STUDIO_EYE.x * figure.height_m,
            STUDIO_EYE.y * figure.height_m,
            state.squash,
        );
        let id = ItemId::named("sheet").nth(self.nodes.len());
        let drawing = art::draw(
            id,
            &Sitter {
                figure,
                state,
                pose: &pose,
                look: &look,
                lens,
            },
            lighting,
            px_per_m,
        );
        let parent_from_group = Affine2::from_scale_angle_translation(
            Vec2::new(1.0, -1.0) * spot.units_per_m,
            0.0,
            spot.floor,
        );
        let placed = Node::Group(Group {
            parent_from_group,
            ..drawing.root
        });
        self.nodes.push(Node::Group(Group {
            clip: window.map(|[least, most]| Path::rectangle(least, most)),
            ..Group::new(id.child("window"), vec![placed])
        }));
    }

    /// The camera that all the figures are seen through. It looks down -Z from the origin.
    fn camera(&self) -> Camera {
        Camera::aimed(Vec3::ZERO, Vec3::NEG_Z, 0.0, 36.0, self.size)
    }

    /// A figure is lit and inked for a studio camera of its own, and then sheared to show the same to the page's.
    fn model(
        &mut self,
        posed: Posed,
        look: &Look,
        lighting: Lighting,
        spot: Spot,
        window: Option<[Vec2; 2]>,
    ) {
        let (px_per_m, camera) = (spot.units_per_m * self.px_per_unit, self.camera());
        let eye_m = (STUDIO_EYE * posed.figure.height_m).extend(0.0).zxy();
        // The way to a point of the page, for each metre of depth.
        let slope = |point: Vec2| {
            (point - PAGE / 2.0) * Vec2::new(1.0, -1.0) * self.px_per_unit / camera.focal_px
        };
        let scale = px_per_m * eye_m.z / camera.focal_px;
        let toward_eye = (Vec2::Y * -eye_m.y * scale / eye_m.z - slope(spot.floor)).extend(1.0);
        let world_from_studio = Affine3A::from_mat3_translation(
            Mat3::from_cols(Vec3::X * scale, Vec3::Y * scale, toward_eye),
            slope(spot.floor).extend(-1.0) * eye_m.z,
        );
        let studio_from_character = Affine3A::from_rotation_y(spot.view_yaw_deg.to_radians());
        let planes = |[least, most]: [Vec2; 2]| {
            let (least, most) = (slope(least), slope(most));
            [
                (1.0, 0.0, least.x),
                (-1.0, 0.0, -most.x),
                (0.0, -1.0, -least.y),
                (0.0, 1.0, most.y),
            ]
            .map(|plane| Vec3::from(plane).extend(0.0))
        };
        let setting = Setting {
            world_from_character: world_from_studio * studio_from_character,
            window: window.into_iter().flat_map(planes).collect(),
        };
        let Lighting {
            tones,
            toward_key,
            toward_rim,
        } = lighting;
        let mut pen = Pen::new(look, px_per_m, posed.figure.height_m, posed.state);
        pen.look.cel.haze_per_m = 0.0;
        let (id, lighting) = (
            ItemId::named("sheet").nth(self.models.len()),
            model::Lighting {
                tones,
                toward_key,
                toward_rim,
                lamp: None,
            },
        );
        let shown = model::items(
            id,
            posed,
            pen,
            &lighting,
            &studio_from_character,
            eye_m,
            &setting,
        );
        self.models
            .extend(shown.items.into_iter().chain(shown.veils));
    }

    /// Draws a head in the square `side` units across whose top left corner is `corner`.
    pub fn portrait(
        &mut self,
        figure: &Figure,
        state: &ActorState,
        view_yaw_deg: f32,
        corner: Vec2,
        side: f32,
    ) {
        /// The square is this many heads across.
        const HEADS: f32 = 1.5;
        /// Hair and hats may rise out of it by this share of its side.
        const HAT_ROOM: f32 = 0.2;
        let units_per_m = side / HEADS / figure.head_m;
        let lens = Lens::new(
            view_yaw_deg,
            STUDIO_EYE.x * figure.height_m,
            STUDIO_EYE.y * figure.height_m,
            0.0,
        );
        let head_m = lens.point(Pose::solve(figure, state).head.translation.into());
        let floor =
            corner + Vec2::new(0.5, 0.52) * side - head_m * Vec2::new(1.0, -1.0) * units_per_m;
        self.figure(
            figure,
            state,
            Spot {
                floor,
                units_per_m,
                view_yaw_deg,
            },
            Some([corner - Vec2::Y * side * HAT_ROOM, corner + side]),
        );
    }

    /// Letters `text` on a baseline, centred, and made smaller if it is wider than `room`.
    pub fn label(&mut self, text: &str, centre: Vec2, em: f32, room: f32) {
        let line = reelwright_text::line(text);
        let em = em.min(room / line.width_em.max(1.0));
        let start = centre - Vec2::X * line.width_em * em / 2.0;
        self.nodes.push(Node::fill(
            line.path.mapped(|point| start + point * Vec2::new(em, -em)),
            LETTERING,
        ));
    }

    fn rule(&mut self, left: f32, right: f32, y: f32) {
        self.nodes.push(Node::fill(
            Path::rectangle(Vec2::new(left, y - 0.75), Vec2::new(right, y + 0.75)),
            RULE,
        ));
    }

    pub fn finish(mut self) -> Frame {
        let spare_px =
            Vec2::new(self.size.width as f32, self.size.height as f32) - PAGE * self.px_per_unit;
        let target_from_art =
            Mat3::from_scale_angle_translation(Vec2::splat(self.px_per_unit), 0.0, spare_px / 2.0);
        let mut passes = Vec::new();
        if !self.models.is_empty() {
            let (camera, lights) = (self.camera(), Lights::default());
            let view = View {
                camera,
                background: PremulRgba::CLEAR,
                lights,
                look: self.look.cel,
                items: self.models,
            };
            passes.push(Pass::View {
                target: TargetName::Stage,
                view,
            });
            self.nodes.push(Node::target(TargetName::Stage));
        }
        let root = Arc::new(Group::new(ItemId::named("sheet"), self.nodes));
        let art = Art {
            size: self.size,
            target_from_art,
            px_per_unit: self.px_per_unit,
            root,
        };
        passes.push(Pass::Art {
            target: TargetName::Page,
            art,
        });
        Frame { passes }
    }
}

/// The height to leave for a figure, with room for hair and a hat.
fn headroom_m(figure: &Figure) -> f32 {
    figure.height_m + figure.head_m * 0.4
}

/// One character's turnaround, expressions, mouths and `gestures`.
pub fn model_sheet(mut page: Page, figure: &Figure, gestures: &[Arc<Gesture>]) -> Frame {
    const TURNAROUND_RIGHT: f32 = 1130.0;
    const TURNAROUND_FLOOR: f32 = 590.0;
    const GESTURE_FLOOR: f32 = 1020.0;
    const PORTRAIT: f32 = 144.0;
    const PORTRAIT_COLUMNS: usize = 5;
    let rest = ActorState::at_rest();
    let title = format!("{}  ·  {:.0} cm", figure.name, figure.height_m * 100.0);
    page.label(
        &title,
        Vec2::new(TURNAROUND_RIGHT / 2.0, 62.0),
        TITLE_EM,
        TURNAROUND_RIGHT - 2.0 * MARGIN,
    );

    let width = (TURNAROUND_RIGHT - MARGIN) / TURNAROUND.len() as f32;
    let breadth_m =
        2.0 * (figure.section_m(0.3).x + figure.arm_radius_m() * 3.0).max(figure.head_m * 0.7);
    let units_per_m = ((TURNAROUND_FLOOR - 84.0) / headroom_m(figure)).min(width / breadth_m);
    for heads in (0..)
        .map(|count| figure.height_m - count as f32 * figure.head_m)
        .take_while(|height_m| *height_m > 0.0)
        .chain([0.0])
    {
        page.rule(
            MARGIN,
            TURNAROUND_RIGHT,
            TURNAROUND_FLOOR - heads * units_per_m,
        );
    }
    for (column, (name, view_yaw_deg)) in TURNAROUND.into_iter().enumerate() {
        let floor = Vec2::new(MARGIN + (column as f32 + 0.5) * width, TURNAROUND_FLOOR);
        page.figure(
            figure,
            &rest,
            Spot {
                floor,
                units_per_m,
                view_yaw_deg,
            },
            None,
        );
        page.label(name, floor + Vec2::Y * 38.0, LABEL_EM, width);
    }

    let width = (TURNAROUND_RIGHT - MARGIN) / gestures.len().max(1) as f32;
    let units_per_m = (350.0 / headroom_m(figure)).min(width / (breadth_m * 1.25));
    page.rule(MARGIN, TURNAROUND_RIGHT, GESTURE_FLOOR);
    for (column, gesture) in gestures.iter().enumerate() {
        let floor = Vec2::new(MARGIN + (column as f32 + 0.5) * width, GESTURE_FLOOR);
        // The far hand leads, so that it is seen against the paper rather than the body.
        let playing = GestureState {
            hand: Hand::Left,
            target_m: Vec3::new(0.8, 0.9, 1.0) * figure.height_m,
            has_target: gesture.hand_keys().any(|key| key.from == Anchor::Aim),
            ..GestureState::untargeted(gesture.clone(), 0.5)
        };
        let state = ActorState {
            gestures: vec![playing],
            ..rest.clone()
        };
        page.figure(
            figure,
            &state,
            Spot {
                floor,
                units_per_m,
                view_yaw_deg: GESTURE_YAW_DEG,
            },
            None,
        );
        page.label(&gesture.id, floor + Vec2::Y * 34.0, LABEL_EM, width);
    }

    let expressions = FACE.expressions.keys().map(|&emotion| {
        (
            format!("{emotion:?}").to_lowercase(),
            ActorState {
                emotion_a: emotion,
                intensity_a: 1.0,
                ..rest.clone()
            },
        )
    });
    let mouths = FACE.mouths.keys().map(|&viseme| {
        (
            format!("mouth {viseme:?}"),
            ActorState {
                viseme,
                speaking: true,
                ..rest.clone()
            },
        )
    });
    let first_mouth = FACE.expressions.len().next_multiple_of(PORTRAIT_COLUMNS);
    for (cell, (name, state)) in (0..).zip(expressions).chain((first_mouth..).zip(mouths)) {
        let place = Vec2::new(
            (cell % PORTRAIT_COLUMNS) as f32,
            (cell / PORTRAIT_COLUMNS) as f32,
        );
        let corner = Vec2::new(
            PAGE.x - MARGIN / 2.0 - PORTRAIT * PORTRAIT_COLUMNS as f32,
            48.0,
        ) + place * Vec2::new(PORTRAIT, 204.0);
        page.portrait(figure, &state, PORTRAIT_YAW_DEG, corner, PORTRAIT);
        page.label(
            &name,
            corner + Vec2::new(PORTRAIT / 2.0, PORTRAIT + 24.0),
            LABEL_EM,
            PORTRAIT,
        );
    }
    page.finish()
}

/// The cast side by side, to one scale.
pub fn line_up(mut page: Page, cast: &[&Figure]) -> Frame {
    /// Each row has this many more places than there are rows.
    const COLUMNS_PER_ROW: f32 = 8.0;
    const LABEL_ROOM: f32 = 56.0;
    let rows = (cast.len() as f32 / COLUMNS_PER_ROW).sqrt().ceil().max(1.0);
    let columns = (cast.len() as f32 / rows).ceil().max(1.0);
    let cell = (PAGE - 2.0 * MARGIN) / Vec2::new(columns, rows);
    let largest = |measure: fn(&Figure) -> f32| {
        cast.iter()
            .map(|figure| measure(figure))
            .fold(0.0, f32::max)
    };
    let breadth_m = largest(|figure| {
        2.0 * (figure.section_m(0.3).x + figure.arm_radius_m() * 1.5).max(figure.head_m * 0.6)
    });
    let units_per_m = ((cell.y - LABEL_ROOM) / largest(headroom_m)).min(cell.x / breadth_m);
    let spare = (cell.y - LABEL_ROOM - largest(headroom_m) * units_per_m) / 2.0;
    for (index, figure) in cast.iter().enumerate() {
        let place = Vec2::new(
            (index % columns as usize) as f32 + 0.5,
            (index / columns as usize) as f32 + 1.0,
        );
        let floor = MARGIN + place * cell - Vec2::Y * (LABEL_ROOM + spare);
        page.rule(floor.x - cell.x / 2.0, floor.x + cell.x / 2.0, floor.y);
        page.figure(
            figure,
            &ActorState::at_rest(),
            Spot {
                floor,
                units_per_m,
                view_yaw_deg: PORTRAIT_YAW_DEG,
            },
            None,
        );
        page.label(&figure.name, floor + Vec2::Y * 44.0, LABEL_EM * 1.3, cell.x);
    }
    page.finish()
}
