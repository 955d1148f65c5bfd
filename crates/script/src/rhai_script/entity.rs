//! Converts an [`Entity`] to the map that a script knows as `this`, and back.
//!
//! This happens for every scripted element on every frame. Going through serde would take longer
//! than most scripts do.

use crate::hooks::{Entity, Outcome};
use rhai::{Array, Dynamic, Map};

const FIELDS: [&str; 11] = [
    "id",
    "seed",
    "positionM",
    "yawDeg",
    "tiltDeg",
    "rollDeg",
    "visible",
    "color",
    "brightness",
    "bornSec",
    "lifeSec",
];

pub(super) fn to_script(entity: &Entity) -> Dynamic {
    let float = |number: f32| Dynamic::from_float(number.into());
    let list = |numbers: &[f32]| Dynamic::from_array(numbers.iter().copied().map(float).collect());
    let values: [Dynamic; FIELDS.len()] = [
        entity.id.as_str().into(),
        Dynamic::from_int(entity.seed.into()),
        list(&entity.position_m),
        float(entity.yaw_deg),
        float(entity.tilt_deg),
        float(entity.roll_deg),
        entity.visible.into(),
        list(&entity.color),
        float(entity.brightness),
        float(entity.born_sec),
        entity.life_sec.map_or(Dynamic::UNIT, float),
    ];
    let mut map = Map::new();
    for (name, value) in FIELDS.into_iter().zip(values) {
        map.insert(name.into(), value);
    }
    Dynamic::from_map(map)
}

pub(super) fn from_script(this: &Dynamic) -> Outcome<Entity> {
    let map = this.as_map_ref();
    let map = map.map_err(|_| "it replaced `this`; set its fields instead")?;

    let mut values = [&Dynamic::UNIT; FIELDS.len()];
    for (name, value) in map.iter() {
        let Some(index) = FIELDS.iter().position(|field| name == field) else {
            let fields = FIELDS.join("`, `");
            return Err(format!("`this` has no field `{name}`; expected one of `{fields}`").into());
        };
        values[index] = value;
    }

    let fields = std::array::from_fn(|index| Field {
        name: FIELDS[index],
        value: values[index],
    });
    let [
        id,
        seed,
        position_m,
        yaw_deg,
        tilt_deg,
        roll_deg,
        visible,
        color,
        brightness,
        born_sec,
        life_sec,
    ] = fields;
    Ok(Entity {
        id: id.read("text", |value| value.clone().into_string().ok())?,
        seed: seed.read("a whole number", |value| {
            value.as_int().ok()?.try_into().ok()
        })?,
        position_m: position_m.read("a list of 3 numbers", numbers)?,
        yaw_deg: yaw_deg.read("a number", number)?,
        tilt_deg: tilt_deg.read("a number", number)?,
        roll_deg: roll_deg.read("a number", number)?,
        visible: visible.read("true or false", |value| value.as_bool().ok())?,
        color: color.read("a list of 4 numbers", numbers)?,
        brightness: brightness.read("a number", number)?,
        born_sec: born_sec.read("a number", number)?,
        life_sec: life_sec.read("a number or ()", |value| match value.is_unit() {
            true => Some(None),
            false => number(value).map(Some),
        })?,
    })
}

struct Field<'a> {
    name: &'a str,
    value: &'a Dynamic,
}

impl Field<'_> {
    fn read<T>(&self, expected: &str, convert: impl Fn(&Dynamic) -> Option<T>) -> Outcome<T> {
        convert(self.value).ok_or_else(|| {
            let name = self.name;
            format!("it left something in `this.{name}` that is not {expected}").into()
        })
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
