//! Converts an [`Entity`] to the map that a script knows as `this`, and back.
//!
//! This happens for every scripted element on every frame. Going through serde would take longer
//! than most scripts do.

use crate::hooks::{Entity, Outcome};
use rhai::{Array, Dynamic, Map};

#[derive(Clone, Copy)]
enum Field {
    Id,
    Seed,
    PositionM,
    YawDeg,
    TiltDeg,
    RollDeg,
    Visible,
    Color,
    Brightness,
    BornSec,
    LifeSec,
}

const FIELDS: [(&str, Field); 11] = [
    ("id", Field::Id),
    ("seed", Field::Seed),
    ("positionM", Field::PositionM),
    ("yawDeg", Field::YawDeg),
    ("tiltDeg", Field::TiltDeg),
    ("rollDeg", Field::RollDeg),
    ("visible", Field::Visible),
    ("color", Field::Color),
    ("brightness", Field::Brightness),
    ("bornSec", Field::BornSec),
    ("lifeSec", Field::LifeSec),
];

/// Which of [`FIELDS`] a script can reach. It is given only those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UsedFields([bool; FIELDS.len()]);

impl UsedFields {
    const ALL: UsedFields = UsedFields([true; FIELDS.len()]);

    /// The fields that `text` names as `this.field`, or all if it has `this` in any other form.
    pub fn of_script(text: &str) -> UsedFields {
        let mut is_used = [false; FIELDS.len()];
        for after_this in text.split("this").skip(1) {
            match property_at_start(after_this).and_then(field_index) {
                Some(index) => is_used[index] = true,
                None => return UsedFields::ALL,
            }
        }
        UsedFields(is_used)
    }

    fn iter(self) -> impl Iterator<Item = (&'static str, Field)> {
        let fields = FIELDS.into_iter().zip(self.0);
        fields.filter_map(|(field, is_used)| is_used.then_some(field))
    }

    pub fn to_script(self, entity: &Entity) -> Dynamic {
        let mut map = Map::new();
        for (name, field) in self.iter() {
            map.insert(name.into(), field.get(entity));
        }
        Dynamic::from_map(map)
    }

    /// Copies what a script has left in `this` to the entity.
    pub fn read_back(self, this: &Dynamic, entity: &mut Entity) -> Outcome {
        let map = this.as_map_ref();
        let map = map.map_err(|_| "it replaced `this`; set its fields instead")?;

        if let Some(name) = map.keys().find(|name| field_index(name).is_none()) {
            let fields = FIELDS.map(|(name, _)| name).join("`, `");
            return Err(format!("`this` has no field `{name}`; expected one of `{fields}`").into());
        }
        for (name, field) in self.iter() {
            let value = map.get(name).unwrap_or(&Dynamic::UNIT);
            field.set(entity, value).ok_or_else(|| {
                let expected = field.expected();
                format!("it left something in `this.{name}` that is not {expected}")
            })?;
        }
        Ok(())
    }
}

fn field_index(name: &str) -> Option<usize> {
    FIELDS.iter().position(|(known, _)| *known == name)
}

/// The name in `.name`, if `text` starts so and the name cannot be that of a method.
fn property_at_start(text: &str) -> Option<&str> {
    let text = text.strip_prefix('.')?;
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let rest = text.trim_start_matches(is_in_name);
    // A comment could hide a method's bracket.
    let may_be_method = ["(", "/*", "//"]
        .iter()
        .any(|start| rest.trim_start().starts_with(start));
    (!may_be_method).then(|| &text[..text.len() - rest.len()])
}

impl Field {
    fn get(self, entity: &Entity) -> Dynamic {
        let float = |number: f32| Dynamic::from_float(number.into());
        let list =
            |numbers: &[f32]| Dynamic::from_array(numbers.iter().copied().map(float).collect());
        match self {
            Field::Id => entity.id.as_str().into(),
            Field::Seed => Dynamic::from_int(entity.seed.into()),
            Field::PositionM => list(&entity.position_m),
            Field::YawDeg => float(entity.yaw_deg),
            Field::TiltDeg => float(entity.tilt_deg),
            Field::RollDeg => float(entity.roll_deg),
            Field::Visible => entity.visible.into(),
            Field::Color => list(&entity.color),
            Field::Brightness => float(entity.brightness),
            Field::BornSec => float(entity.born_sec),
            Field::LifeSec => entity.life_sec.map_or(Dynamic::UNIT, float),
        }
    }

    /// Gives `None` if the value is not what is [expected](Field::expected).
    fn set(self, entity: &mut Entity, value: &Dynamic) -> Option<()> {
        match self {
            Field::Id => entity.id = value.clone().into_string().ok()?,
            Field::Seed => entity.seed = value.as_int().ok()?.try_into().ok()?,
            Field::PositionM => entity.position_m = numbers(value)?,
            Field::YawDeg => entity.yaw_deg = number(value)?,
            Field::TiltDeg => entity.tilt_deg = number(value)?,
            Field::RollDeg => entity.roll_deg = number(value)?,
            Field::Visible => entity.visible = value.as_bool().ok()?,
            Field::Color => entity.color = numbers(value)?,
            Field::Brightness => entity.brightness = number(value)?,
            Field::BornSec => entity.born_sec = number(value)?,
            Field::LifeSec if value.is_unit() => entity.life_sec = None,
            Field::LifeSec => entity.life_sec = Some(number(value)?),
        }
        Some(())
    }

    fn expected(self) -> &'static str {
        match self {
            Field::Id => "text",
            Field::Seed => "a whole number",
            Field::PositionM => "a list of 3 numbers",
            Field::Color => "a list of 4 numbers",
            Field::Visible => "true or false",
            Field::LifeSec => "a number or ()",
            Field::YawDeg
            | Field::TiltDeg
            | Field::RollDeg
            | Field::Brightness
            | Field::BornSec => "a number",
        }
    }
}

/// An integer may stand for a float. An infinity or a NaN is no number.
fn number(value: &Dynamic) -> Option<f32> {
    let number = (value.as_float()).or_else(|_| value.as_int().map(|whole| whole as f64));
    Some(number.ok().filter(|number| number.is_finite())? as f32)
}

fn numbers<const N: usize>(value: &Dynamic) -> Option<[f32; N]> {
    let items = value.read_lock::<Array>()?;
    let items: &[Dynamic; N] = items.as_slice().try_into().ok()?;
    let mut numbers = [0.0; N];
    for (slot, item) in numbers.iter_mut().zip(items) {
        *slot = number(item)?;
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_given_only_the_fields_that_it_names() {
        let fields = UsedFields::of_script("this.color[0] = this.positionM[1] / this.bornSec / 2;");
        let names: Vec<_> = fields.iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["positionM", "color", "bornSec"]);
    }

    #[test]
    fn any_other_use_of_this_is_given_every_field() {
        for text in [
            "lift(this)",
            "this.lift()",
            "this.color (1)",
            "this.color /* */ (1)",
            "this.colorful = 1",
            "this[name]",
            "this .color",
            "this = 1",
        ] {
            assert_eq!(UsedFields::of_script(text), UsedFields::ALL, "{text}");
        }
    }
}
