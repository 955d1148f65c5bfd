//! Builds a Rive artboard's objects, and the keyframes that animate them.
//!
//! In the file, an *artboard* is a record followed by one record for each object on it. A record is
//! a list of fields, and each field's `Key` says which property it is. Objects refer to one another
//! by their indices among the artboard's records. The animation comes later in the file, and lists
//! each keyed object, then each keyed property of that object, and then each keyframe of that
//! property.

use super::keyframes::{self, Interpolation};
use glam::Vec4;
use reelwright_formats::rive::format::{Field, Record};
use reelwright_formats::rive::names::{Key, Kind, choice};
use reelwright_util::{SizePx, Srgba};

/// The rounding step and the interpolation error, as fractions of a number's tolerance. Rounding is
/// wrong by at most half a step, so the two errors add up to the whole tolerance.
const ROUNDING_STEP_FRACTION: f32 = 0.5;
const INTERPOLATION_FRACTION: f32 = 0.75;

/// Between keyframes, each channel of a colour stays within this many levels of 255.
const COLOR_TOLERANCE_LEVELS: f32 = 1.0;

/// The numbers that Rive takes to be 1 when they are left out. All the others here default to 0.
const DEFAULT_TO_ONE: [Key; 4] = [Key::SCALE_X, Key::SCALE_Y, Key::OPACITY, Key::THICKNESS];

/// An object's index among the artboard's records.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ObjectId(pub u32);

impl ObjectId {
    /// The artboard itself comes first.
    pub const ARTBOARD: ObjectId = ObjectId(0);
}

/// A property's value from one frame on.
pub(super) struct Keyframe {
    pub frame: u32,
    pub interpolation: Interpolation,
    pub value: Field,
}

pub(super) struct Artboard {
    objects: Vec<Record>,
    /// The records of the keyed objects, properties and keyframes, already encoded.
    keyed: Vec<u8>,
    last_keyed_object: Option<ObjectId>,
}

impl Artboard {
    pub fn new(name: &str, size: SizePx) -> Artboard {
        let record = Record::new(Kind::ARTBOARD)
            .with(Key::NAME, name)
            .with(Key::BOARD_WIDTH, size.width as f32)
            .with(Key::BOARD_HEIGHT, size.height as f32);
        Artboard {
            objects: vec![record],
            keyed: Vec::new(),
            last_keyed_object: None,
        }
    }

    /// Adds an object as a child of another.
    pub fn add(&mut self, mut record: Record, parent: ObjectId) -> ObjectId {
        if parent != ObjectId::ARTBOARD {
            record = record.with(Key::PARENT, parent.0);
        }
        self.objects.push(record);
        ObjectId(self.objects.len() as u32 - 1)
    }

    /// Gives an object a property that does not change.
    pub fn set(&mut self, object: ObjectId, property: Key, value: impl Into<Field>) {
        let record = &mut self.objects[object.0 as usize];
        record.fields.push((property, value.into()));
    }

    /// Gives a property the value of its first keyframe, and keys it if there are more.
    pub fn set_keyframes(&mut self, object: ObjectId, property: Key, keyframes: Vec<Keyframe>) {
        let default = if DEFAULT_TO_ONE.contains(&property) {
            1.0
        } else {
            0.0
        };
        if keyframes[0].value != Field::Number(default) {
            self.set(object, property, keyframes[0].value.clone());
        }
        if keyframes.len() == 1 {
            return;
        }

        if self.last_keyed_object != Some(object) {
            self.last_keyed_object = Some(object);
            let record = Record::new(Kind::KEYED_OBJECT).with(Key::OBJECT, object.0);
            record.write(&mut self.keyed);
        }
        let record = Record::new(Kind::KEYED_PROPERTY).with(Key::PROPERTY, u32::from(property.0));
        record.write(&mut self.keyed);
        for keyframe in keyframes {
            keyframe_record(keyframe).write(&mut self.keyed);
        }
    }

    /// Appends the artboard's records to a file, and then those of its one animation.
    pub fn write(&self, animation: &Record, file: &mut Vec<u8>) {
        for object in &self.objects {
            object.write(file);
        }
        animation.write(file);
        file.extend_from_slice(&self.keyed);
    }
}

/// Fields that have their default values are left out.
fn keyframe_record(keyframe: Keyframe) -> Record {
    let (kind, value_key) = match keyframe.value {
        Field::Color(_) => (Kind::COLOR_KEYFRAME, Key::COLOR_VALUE),
        _ => (Kind::NUMBER_KEYFRAME, Key::NUMBER_VALUE),
    };

    let mut record = Record::new(kind);
    if keyframe.frame > 0 {
        record = record.with(Key::FRAME, keyframe.frame);
    }
    if keyframe.interpolation == Interpolation::Linear {
        record = record.with(Key::INTERPOLATION, choice::LINEAR);
    }
    if keyframe.value != Field::Number(0.0) {
        record = record.with(value_key, keyframe.value);
    }
    record
}

/// Keys properties whose values are known on every frame from `first_frame` on.
pub(super) struct Animator<'a> {
    pub artboard: &'a mut Artboard,
    pub first_frame: u32,
}

impl Animator<'_> {
    /// Keys a number, so that it is within `tolerance` of its value on every frame.
    pub fn number(
        &mut self,
        object: ObjectId,
        property: Key,
        values: impl Iterator<Item = f32>,
        tolerance: f32,
    ) {
        let rounded = |value| Vec4::splat(quantize(value, tolerance * ROUNDING_STEP_FRACTION));
        let values: Vec<_> = values.map(rounded).collect();
        let field_at = |index: usize| Field::Number(values[index].x);
        let keyframes = self.keyframes(&values, tolerance * INTERPOLATION_FRACTION, field_at);
        self.artboard.set_keyframes(object, property, keyframes);
    }

    /// Keys a colour.
    pub fn color(&mut self, object: ObjectId, property: Key, colors: impl Iterator<Item = Srgba>) {
        let colors: Vec<_> = colors.collect();
        let levels = |color: &Srgba| Vec4::from(color.0.map(f32::from));
        let values: Vec<_> = colors.iter().map(levels).collect();
        let field_at = |index: usize| Field::Color(colors[index]);
        let keyframes = self.keyframes(&values, COLOR_TOLERANCE_LEVELS, field_at);
        self.artboard.set_keyframes(object, property, keyframes);
    }

    fn keyframes(
        &self,
        values: &[Vec4],
        tolerance: f32,
        field_at: impl Fn(usize) -> Field,
    ) -> Vec<Keyframe> {
        let chosen = keyframes::choose(values, tolerance).into_iter();
        let keyframes = chosen.map(|key| Keyframe {
            frame: self.first_frame + key.index as u32,
            interpolation: key.interpolation,
            value: field_at(key.index),
        });
        keyframes.collect()
    }
}

/// Rounds to a multiple of the largest power of two that is no more than `max_step`. That clears
/// the low bits of the float, which helps the file to compress.
pub(super) fn quantize(value: f32, max_step: f32) -> f32 {
    const MIN_STEP: f32 = 1e-12;
    const EXPONENT_BITS: u32 = 0x7f80_0000;

    let step = f32::from_bits(max_step.max(MIN_STEP).to_bits() & EXPONENT_BITS);
    // Adding 0 turns -0 into 0.
    (value / step).round() * step + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_rounded_to_a_power_of_two() {
        assert_eq!(quantize(1.3, 0.4), 1.25);
        assert_eq!(quantize(-0.1, 0.4).to_bits(), 0);
    }

    #[test]
    fn a_default_is_left_out_and_a_constant_is_not_keyed() {
        let mut artboard = Artboard::new("test", SizePx::new(1, 1));
        let node = artboard.add(Record::new(Kind::NODE), ObjectId::ARTBOARD);
        let mut animator = Animator {
            artboard: &mut artboard,
            first_frame: 0,
        };

        animator.number(node, Key::SCALE_X, [1.0; 3].into_iter(), 0.1);
        animator.number(node, Key::X, [1.0; 3].into_iter(), 0.1);

        assert_eq!(artboard.objects[1].fields, [(Key::X, Field::Number(1.0))]);
        assert!(artboard.keyed.is_empty());
    }
}
