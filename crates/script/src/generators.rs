//! The built-in scripts that add copies of an element.

use crate::args::Args;
use crate::hooks::{Addition, Additions, Outcome, Script};
use glam::Vec3;
use reelwright_spec::doc::{Element, ScriptUse};
use reelwright_util::Seed;
use reelwright_util::math::heading;

/// Where one copy goes.
pub struct Place {
    offset_m: Vec3,
    yaw_deg: f32,
    /// Its share of the stagger.
    lead: f32,
}

/// How many copies there are, and the place of each, given its number and a seed of its own.
pub struct Pattern(f64, Box<dyn Fn(u32, Seed) -> Place + Send + Sync>);

pub fn grid(args: &mut Args) -> Outcome<Pattern> {
    let columns = args.count("columns", 3)?;
    let (rows, spacing_m) = (
        args.count("rows", columns)?,
        args.number("spacingM", 1.0)? as f32,
    );
    let place = move |index: u32, _| {
        let middle = Vec3::new(columns as f32 - 1.0, 0.0, rows as f32 - 1.0) / 2.0;
        let cell = Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32) - middle;
        // The middle leads, so that a wave spreads out from it.
        Place {
            offset_m: cell * spacing_m,
            yaw_deg: 0.0,
            lead: 1.0 - cell.length() / middle.length().max(1e-6),
        }
    };
    Ok(Pattern(
        f64::from(columns) * f64::from(rows),
        Box::new(place),
    ))
}

pub fn scatter(args: &mut Args) -> Outcome<Pattern> {
    let (count, width_m) = (args.count("count", 20)?, args.number("widthM", 4.0)?);
    let size_m = glam::dvec3(width_m, 0.0, args.number("depthM", width_m)?)
        .with_y(args.number("heightM", 0.0)?)
        .as_vec3();
    let place = move |_, seed: Seed| Place {
        offset_m: Vec3::new(
            seed.at(0).unit() - 0.5,
            seed.at(1).unit(),
            seed.at(2).unit() - 0.5,
        ) * size_m,
        yaw_deg: seed.at(3).range(0.0, 360.0),
        lead: seed.at(4).unit(),
    };
    Ok(Pattern(count.into(), Box::new(place)))
}

pub fn ring(args: &mut Args) -> Outcome<Pattern> {
    let (count, radius_m) = (args.count("count", 8)?, args.number("radiusM", 2.0)? as f32);
    let place = move |index: u32, _| {
        let share = index as f32 / count as f32;
        Place {
            offset_m: heading(360.0 * share, 0.0) * radius_m,
            yaw_deg: 360.0 * share,
            lead: share,
        }
    };
    Ok(Pattern(count.into(), Box::new(place)))
}

pub struct Generator {
    pattern: Pattern,
    /// If there is none, the copies are small boxes named after the script.
    template: Option<Box<Element>>,
    name: String,
    stagger_sec: f32,
}

impl Generator {
    pub fn new(pattern: Pattern, written: &ScriptUse) -> Generator {
        Generator {
            pattern,
            template: written.element.clone(),
            name: written.name.clone(),
            stagger_sec: written.stagger_sec,
        }
    }
}

impl Script for Generator {
    fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
        let (Pattern(count, place_of), plain) = (
            &self.pattern,
            serde_json::json!({"id": self.name, "piece": "prim.box", "positionM": [0, 0.15, 0], "sizeM": [0.3, 0.3, 0.3]}),
        );
        let template = self
            .template
            .clone()
            .map_or_else(|| serde_json::from_value(plain), Ok)
            .map_err(|error| error.to_string())?;
        additions.make_room(*count)?;
        for index in 0..*count as u32 {
            let (place, mut copy) = (
                place_of(index, Seed(additions.seed).at(index)),
                template.clone(),
            );
            copy.id = format!("{}.{index}", template.id);
            copy.position_m.0 += place.offset_m;
            copy.yaw_deg += place.yaw_deg;
            copy.lead_sec += place.lead * self.stagger_sec;
            additions.added.push(Addition::Copy(copy));
        }
        Ok(())
    }
}
