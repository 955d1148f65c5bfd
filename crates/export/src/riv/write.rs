//! Writes a reel's tracks as one artboard and one animation.

use super::keys;
use super::mark::{Paint, Placement};
use super::outline::thinned;
use super::picture::Source;
use super::reel::{Reel, Sample, Track};
use glam::{Vec2, Vec4};
use reelwright_draw::art::{Brush, FillRule, GradientShape};
use reelwright_draw::path::Knot;
use reelwright_draw::{Blend, ItemId};
use reelwright_formats::rive::format::{self, Field, Record};
use reelwright_formats::rive::names::{Key, Kind, choice};
use reelwright_util::{Digest, FrameRate, SizePx, Srgba, libm};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// Between keys a colour stays within this many steps of a byte, and an opacity within one.
const COLOR_STEPS: f32 = 1.0;

impl Reel {
    /// The whole file. The artboard and the animation are called `name`, and so is any shape whose key is in `names`.
    pub fn write(
        &self,
        name: &str,
        size: SizePx,
        rate: FrameRate,
        names: &BTreeMap<ItemId, &str>,
    ) -> Vec<u8> {
        let board = Record::new(Kind::ARTBOARD)
            .with(Key::NAME, name)
            .with(Key::BOARD_WIDTH, size.width as f32);
        let (keyed, assets, images) = Default::default();
        let parts = vec![board.with(Key::BOARD_HEIGHT, size.height as f32)];
        let mut writer = Writer {
            reel: self,
            parts,
            keyed,
            last_keyed: 0,
            assets,
            images,
        };
        let (mut shapes, mut clips) = (vec![0; self.tracks.len()], Vec::new());
        // The first in a file is on top.
        let mut painted: Vec<_> =
            std::iter::successors(self.bottom, |&track| self.tracks[track].over).collect();
        painted.reverse();
        let company = |&track: &usize| {
            (
                self.tracks[track].first_frame,
                self.tracks[track].samples.len(),
                &self.tracks[track].clips,
            )
        };
        for run in painted.chunk_by(|a, b| company(a) == company(b)) {
            let (first, mut group) = (&self.tracks[run[0]], 0);
            let end = first.first_frame + first.samples.len() as u32;
            if first.samples.len() as u32 != self.frames || !first.clips.is_empty() {
                group = writer.add(Record::new(Kind::NODE), 0);
                let changes = [
                    (first.first_frame > 0, 0, 0.0),
                    (true, first.first_frame, 1.0),
                    (end < self.frames, end, 0.0),
                ];
                let changes: Vec<_> = changes
                    .into_iter()
                    .filter(|change| change.0)
                    .map(|(_, frame, opacity)| (frame, false, opacity.into()))
                    .collect();
                writer.set(group, Key::OPACITY, 1.0.into(), &changes);
            }
            clips.extend(
                first
                    .clips
                    .iter()
                    .map(|&source| (writer.add(Record::new(Kind::CLIP), group), source)),
            );
            run.iter()
                .for_each(|&track| shapes[track] = writer.track(&self.tracks[track], group));
        }
        for (clip, source) in clips {
            if shapes[source] == 0 {
                shapes[source] = writer.track(&self.tracks[source], 0);
            }
            writer.parts[clip as usize]
                .fields
                .push((Key::CLIP_SOURCE, shapes[source].into()));
        }
        for (track, shape) in self
            .tracks
            .iter()
            .zip(shapes)
            .filter(|(_, shape)| *shape > 0)
        {
            writer.parts[shape as usize]
                .fields
                .extend(names.get(&track.key).map(|&name| (Key::NAME, name.into())));
        }

        let mut file = format::header();
        Record::new(Kind::BACKBOARD).write(&mut file);
        file.append(&mut writer.assets);
        writer.parts.iter().for_each(|part| part.write(&mut file));
        // Rive's rates are whole numbers. Between two frames there is no picture to show, so time moves in whole frames.
        let fps = rate.hz().round().max(1.0);
        let animation = Record::new(Kind::ANIMATION)
            .with(Key::ANIMATION_NAME, name)
            .with(Key::FPS, fps as u32);
        let animation = animation
            .with(Key::DURATION, self.frames)
            .with(Key::SPEED, rate.hz() / fps);
        animation
            .with(Key::LOOP, choice::LOOP)
            .with(Key::QUANTIZE, true)
            .write(&mut file);
        file.append(&mut writer.keyed);
        file
    }
}

struct Writer<'a> {
    reel: &'a Reel,
    parts: Vec<Record>,
    keyed: Vec<u8>,
    last_keyed: u32,
    assets: Vec<u8>,
    /// The place of each among the assets, and its size.
    images: BTreeMap<Digest, (u32, Vec2)>,
}

/// Rounds to a power of two that is no coarser than `step`, which leaves the low bits of a number clear.
fn rounded(value: f32, step: f32) -> f32 {
    let step = f32::from_bits(step.max(1e-12).to_bits() & 0x7f80_0000);
    (value / step).round() * step + 0.0
}

impl Writer<'_> {
    fn add(&mut self, record: Record, parent: u32) -> u32 {
        self.parts.push(if parent == 0 {
            record
        } else {
            record.with(Key::PARENT, parent)
        });
        self.parts.len() as u32 - 1
    }

    /// Gives a field its first value, and keys it if it has more. Each is a frame, whether it glides, and the value.
    fn set(&mut self, part: u32, key: Key, default: Field, values: &[(u32, bool, Field)]) {
        self.parts[part as usize]
            .fields
            .extend((values[0].2 != default).then(|| (key, values[0].2.clone())));
        if values.len() == 1 {
            return;
        }
        if std::mem::replace(&mut self.last_keyed, part) != part {
            Record::new(Kind::KEYED_OBJECT)
                .with(Key::OBJECT, part)
                .write(&mut self.keyed);
        }
        Record::new(Kind::KEYED_PROPERTY)
            .with(Key::PROPERTY, u32::from(key.0))
            .write(&mut self.keyed);
        for (frame, glides, value) in values.iter().cloned() {
            let (kind, key) = if let Field::Color(_) = value {
                (Kind::COLOR_KEYFRAME, Key::COLOR_VALUE)
            } else {
                (Kind::NUMBER_KEYFRAME, Key::NUMBER_VALUE)
            };
            let fields = [
                (frame > 0, Key::FRAME, frame.into()),
                (glides, Key::INTERPOLATION, choice::LINEAR.into()),
                (value != 0.0.into(), key, value),
            ];
            Record {
                kind,
                fields: fields
                    .into_iter()
                    .filter(|field| field.0)
                    .map(|field| (field.1, field.2))
                    .collect(),
            }
            .write(&mut self.keyed);
        }
    }

    /// `values` has one for each frame of the track.
    fn number(
        &mut self,
        track: &Track,
        part: u32,
        (key, default): (Key, f32),
        values: impl Iterator<Item = f32>,
        tolerance: f32,
    ) {
        let values: Vec<_> = values
            .map(|value| Vec4::splat(rounded(value, tolerance / 2.0)))
            .collect();
        let keyframe = |key: keys::Keyframe| {
            (
                track.first_frame + key.frame as u32,
                key.glides,
                values[key.frame].x.into(),
            )
        };
        self.set(
            part,
            key,
            default.into(),
            &keys::choose(&values, tolerance * 0.75)
                .into_iter()
                .map(keyframe)
                .collect::<Vec<_>>(),
        );
    }

    fn color(&mut self, track: &Track, part: u32, key: Key, colors: Vec<Srgba>) {
        let values: Vec<Vec4> = colors
            .iter()
            .map(|color| color.0.map(f32::from).into())
            .collect();
        let keyframe = |key: keys::Keyframe| {
            (
                track.first_frame + key.frame as u32,
                key.glides,
                colors[key.frame].into(),
            )
        };
        self.set(
            part,
            key,
            Field::Whole(0),
            &keys::choose(&values, COLOR_STEPS)
                .into_iter()
                .map(keyframe)
                .collect::<Vec<_>>(),
        );
    }

    /// Writes a track's shape or image, and gives its number.
    fn track(&mut self, track: &Track, parent: u32) -> u32 {
        let (first, tolerance) = (&track.samples[0], self.reel.tolerance);
        let picture = if let [Paint::Picture { source, mesh, .. }] = &first.paints[..] {
            Some((self.image(source), mesh))
        } else {
            None
        };
        let (least, most) = first.outline.bounds().unwrap_or_default();
        // A fitted outline is scaled about its own middle, where that strays least.
        let is_fitted = track.is_rigid
            && track
                .samples
                .iter()
                .any(|sample| !sample.fitted.only_shifts());
        let pivot = if is_fitted {
            least.midpoint(most).round()
        } else {
            Vec2::ZERO
        };
        let unit = if let Some(((_, size), None)) = picture {
            size
        } else {
            Vec2::ONE
        };
        let placed = |sample: &Sample| {
            let own = sample.placement;
            let inner = if track.is_rigid {
                sample.fitted
            } else {
                Placement::NONE
            };
            let shift_px = (own.affine() * inner.affine()).transform_point2(pivot);
            Placement {
                shift_px,
                angle_rad: own.angle_rad + inner.angle_rad,
                scale: own.scale * inner.scale / unit,
            }
        };
        let mut placements: Vec<_> = track.samples.iter().map(placed).collect();
        for at in 1..placements.len() {
            placements[at].angle_rad +=
                ((placements[at - 1].angle_rad - placements[at].angle_rad) / TAU).round() * TAU;
        }
        let largest = placements
            .iter()
            .map(|placement| placement.scale.abs().max_element())
            .fold(1e-6, f32::max);
        let reach = (((least - pivot).abs().max((most - pivot).abs())) * unit)
            .length()
            .max(1e-3);

        let mut record = Record::new(if picture.is_some() {
            Kind::IMAGE
        } else {
            Kind::SHAPE
        });
        record.fields.extend(match track.blend {
            Blend::Opaque | Blend::Alpha => None,
            Blend::Add | Blend::Screen => Some((Key::BLEND, choice::BLEND_SCREEN.into())),
            Blend::Multiply => Some((Key::BLEND, choice::BLEND_MULTIPLY.into())),
        });
        let (part, share_px) = (self.add(record, parent), tolerance.between_keys_px() / 3.5);
        for (axis, (shift, scale)) in [(Key::X, Key::SCALE_X), (Key::Y, Key::SCALE_Y)]
            .into_iter()
            .enumerate()
        {
            self.number(
                track,
                part,
                (shift, 0.0),
                placements.iter().map(|placement| placement.shift_px[axis]),
                share_px,
            );
            self.number(
                track,
                part,
                (scale, 1.0),
                placements.iter().map(|placement| placement.scale[axis]),
                share_px / reach,
            );
        }
        self.number(
            track,
            part,
            (Key::ROTATION, 0.0),
            placements.iter().map(|placement| placement.angle_rad),
            share_px / (reach * largest),
        );

        let on_grid = |point: Vec2| {
            (point - pivot).map(|along| rounded(along, tolerance.rounding_px() * 1.4 / largest))
        };
        if let Some(((asset, _), mesh)) = picture {
            let fields = [
                (Key::IMAGE_ASSET, asset.into()),
                (Key::IMAGE_ORIGIN_X, 0.0.into()),
                (Key::IMAGE_ORIGIN_Y, 0.0.into()),
            ];
            self.parts[part as usize].fields.extend(fields);
            let opacity = |sample: &Sample| {
                if let Paint::Picture { opacity, .. } = sample.paints[0] {
                    opacity
                } else {
                    1.0
                }
            };
            self.number(
                track,
                part,
                (Key::OPACITY, 1.0),
                track.samples.iter().map(opacity),
                1.0 / 255.0,
            );
            if let Some(mesh) = mesh {
                let mut indices = Vec::new();
                mesh.indices
                    .iter()
                    .for_each(|&index| format::write_whole(index, &mut indices));
                let owner = self.add(
                    Record::new(Kind::MESH).with(Key::TRIANGLES, &indices[..]),
                    part,
                );
                for (knot, uv) in first.outline.contours[0].knots.iter().zip(&mesh.uvs) {
                    self.add(
                        vertex(Kind::MESH_VERTEX, on_grid(knot.point))
                            .with(Key::U, uv.x)
                            .with(Key::V, uv.y),
                        owner,
                    );
                }
            }
            return part;
        }
        if track.is_rigid {
            for contour in first
                .outline
                .contours
                .iter()
                .map(|contour| thinned(contour, tolerance.thinning_px() / largest))
            {
                let path = self.path(contour.closed, part);
                contour
                    .knots
                    .iter()
                    .for_each(|knot| _ = self.add(knot_vertex(knot, on_grid(knot.point)), path));
            }
        } else {
            self.keyed_outline(track, part);
        }
        (0..first.paints.len())
            .for_each(|place| self.paint(track, place, part, share_px / largest));
        part
    }

    fn path(&mut self, closed: bool, shape: u32) -> u32 {
        self.add(
            Record {
                kind: Kind::POINTS_PATH,
                fields: closed
                    .then(|| (Key::CLOSED, true.into()))
                    .into_iter()
                    .collect(),
            },
            shape,
        )
    }

    /// On a frame with fewer corners or contours than another, the spare ones lie on top of one another.
    fn keyed_outline(&mut self, track: &Track, shape: u32) {
        let contours = |contour: usize| {
            track
                .samples
                .iter()
                .map(move |sample| sample.outline.contours.get(contour))
        };
        for contour in 0..track
            .samples
            .iter()
            .map(|sample| sample.outline.contours.len())
            .max()
            .unwrap_or(0)
        {
            let path = self.path(true, shape);
            for corner in 0..contours(contour)
                .flatten()
                .map(|contour| contour.knots.len())
                .max()
                .unwrap_or(0)
            {
                let knots = || {
                    contours(contour).map(|contour| {
                        contour
                            .and_then(|contour| contour.knots.get(corner).or(contour.knots.last()))
                    })
                };
                let part = self.add(Record::new(Kind::STRAIGHT_VERTEX), path);
                for (axis, key) in [Key::VERTEX_X, Key::VERTEX_Y].into_iter().enumerate() {
                    let along = knots().map(|knot| knot.map_or(0.0, |knot| knot.point[axis]));
                    self.number(
                        track,
                        part,
                        (key, 0.0),
                        along,
                        self.reel.tolerance.thinning_px(),
                    );
                }
            }
        }
    }

    fn paint(&mut self, track: &Track, place: usize, shape: u32, tolerance: f32) {
        let paints = || {
            track
                .samples
                .iter()
                .map(move |sample| &sample.paints[place])
        };
        // Every frame's paint is of one form, so each has what the first has.
        let colors = |stop: usize| -> Vec<_> {
            let color = |paint: &Paint| match paint {
                Paint::Fill {
                    brush: Brush::Solid(color),
                    ..
                }
                | Paint::Stroke { color, .. } => Some(*color),
                Paint::Fill {
                    brush: Brush::Gradient { stops, .. },
                    ..
                } => Some(stops[stop].1),
                Paint::Picture { .. } => None,
            };
            paints().filter_map(color).collect()
        };
        let gradients = || {
            paints().filter_map(|paint| match paint {
                Paint::Fill {
                    brush:
                        Brush::Gradient {
                            from, to, stops, ..
                        },
                    ..
                } => Some((Vec4::from((*from, *to)), stops)),
                _ => None,
            })
        };
        let first = &track.samples[0].paints[place];
        let owner = if let Paint::Fill { rule, .. } = first {
            let rule =
                (*rule == FillRule::EvenOdd).then(|| (Key::FILL_RULE, choice::EVEN_ODD.into()));
            self.add(
                Record {
                    kind: Kind::FILL,
                    fields: rule.into_iter().collect(),
                },
                shape,
            )
        } else {
            let round = Record::new(Kind::STROKE)
                .with(Key::CAP, choice::ROUND)
                .with(Key::JOIN, choice::ROUND);
            let stroke = self.add(round.with(Key::STROKE_SCALES, false), shape);
            let widths = paints().filter_map(|paint| {
                if let Paint::Stroke { width_px, .. } = paint {
                    Some(*width_px)
                } else {
                    None
                }
            });
            self.number(
                track,
                stroke,
                (Key::THICKNESS, 1.0),
                widths,
                self.reel.tolerance.rounding_px(),
            );
            stroke
        };
        let Paint::Fill {
            brush: Brush::Gradient { shape, stops, .. },
            ..
        } = first
        else {
            let solid = self.add(Record::new(Kind::SOLID_COLOR), owner);
            return self.color(track, solid, Key::COLOR, colors(0));
        };
        let kind = if *shape == GradientShape::Linear {
            Kind::LINEAR_GRADIENT
        } else {
            Kind::RADIAL_GRADIENT
        };
        let gradient = self.add(Record::new(kind), owner);
        for (at, key) in [Key::START_X, Key::START_Y, Key::END_X, Key::END_Y]
            .into_iter()
            .enumerate()
        {
            self.number(
                track,
                gradient,
                (key, 0.0),
                gradients().map(|(ends, _)| ends[at]),
                tolerance * 4.0,
            );
        }
        for stop in 0..stops.len() {
            let part = self.add(Record::new(Kind::GRADIENT_STOP), gradient);
            self.number(
                track,
                part,
                (Key::STOP_SHARE, 0.0),
                gradients().map(|(_, stops)| stops[stop].0),
                1.0 / 512.0,
            );
            self.color(track, part, Key::STOP_COLOR, colors(stop));
        }
    }

    fn image(&mut self, source: &Source) -> (u32, Vec2) {
        let place = self.images.len() as u32;
        *self.images.entry(source.digest).or_insert_with(|| {
            let picture = source.picture();
            let size = Vec2::new(picture.size.width as f32, picture.size.height as f32);
            let asset = Record::new(Kind::IMAGE_ASSET)
                .with(Key::ASSET_NAME, &*format!("{place}.png"))
                .with(Key::ASSET_ID, place + 1);
            asset
                .with(Key::ASSET_WIDTH, size.x)
                .with(Key::ASSET_HEIGHT, size.y)
                .write(&mut self.assets);
            Record::new(Kind::ASSET_CONTENTS)
                .with(Key::CONTENTS, &crate::embedded(&picture)[..])
                .write(&mut self.assets);
            (place, size)
        })
    }
}

fn vertex(kind: Kind, point: Vec2) -> Record {
    Record::new(kind)
        .with(Key::VERTEX_X, point.x)
        .with(Key::VERTEX_Y, point.y)
}

/// Only a detached vertex keeps both of a cubic's handles.
fn knot_vertex(knot: &Knot, point: Vec2) -> Record {
    if *knot == Knot::corner(knot.point) {
        return vertex(Kind::STRAIGHT_VERTEX, point);
    }
    let handles = [
        (knot.handle_in, Key::IN_ANGLE, Key::IN_LENGTH),
        (knot.handle_out, Key::OUT_ANGLE, Key::OUT_LENGTH),
    ];
    handles.into_iter().fold(
        vertex(Kind::DETACHED_VERTEX, point),
        |record, (handle, angle, length)| {
            let way = handle - knot.point;
            record
                .with(angle, libm::atan2f(way.y, way.x))
                .with(length, way.length())
        },
    )
}
