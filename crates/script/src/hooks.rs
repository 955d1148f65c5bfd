//! The [`Script`] trait, and the values that its hooks are given.
//!
//! An *element* is one object of a set, and a *hook* is a method that the renderer calls at a fixed
//! point in the element's life.

use glam::Vec3;
use reelwright_spec::doc::Element;
use reelwright_spec::limits;
use reelwright_spec::value::Target;

pub use reelwright_spec::doc::Arg;

/// What a script gives back. An error stops the job.
pub type Outcome<T = ()> = Result<T, ScriptError>;

/// A behaviour for a set or an element.
///
/// Every hook is optional. Each must give the same answer whenever it is asked, because frames are
/// worked out in any order, on many threads and machines.
pub trait Script: Send + Sync {
    /// Runs once, when the job loads. What it leaves is the element's rest state.
    fn on_create(&self, _entity: &mut Entity) -> Outcome {
        Ok(())
    }

    /// Runs once after `on_create`. The elements that it adds are children of the script's element.
    ///
    /// This is the only hook that runs for a script on a set.
    fn on_scene_load(&self, _additions: &mut Additions) -> Outcome {
        Ok(())
    }

    /// Takes the element from its rest state to where it is at one moment of its life.
    fn on_update(&self, _entity: &mut Entity, _tick: &Tick) -> Outcome {
        Ok(())
    }

    /// Runs once, when the job loads, on the element as it will be at the end of its life.
    ///
    /// The elements that it adds appear at that moment, and have the same parent as the element.
    fn on_destroy(&self, _entity: &Entity, _additions: &mut Additions) -> Outcome {
        Ok(())
    }
}

/// Why a script failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    pub(crate) message: String,
    /// For a script of the job's own, the line of its text, from 1.
    pub(crate) line: Option<usize>,
}

impl<T: Into<String>> From<T> for ScriptError {
    fn from(message: T) -> ScriptError {
        ScriptError {
            message: message.into(),
            line: None,
        }
    }
}

/// What scripts can change of an element. Its pose is in its parent's space.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Entity {
    /// The element's id. Changing it does nothing.
    pub id: String,
    /// A number of its own to vary things by, made from its id and the timeline's seed.
    pub seed: u32,
    /// Its centre.
    pub position_m: [f32; 3],
    /// About the vertical.
    pub yaw_deg: f32,
    /// Tips its top toward its front.
    pub tilt_deg: f32,
    /// Anticlockwise, as seen from its front.
    pub roll_deg: f32,
    /// Whether it is there.
    pub visible: bool,
    /// Its body's red, green, blue and alpha, from 0 to 1, in sRGB.
    pub color: [f32; 4],
    /// Multiplies the light of its colours, and of the lamps that hang on it.
    pub brightness: f32,
    /// When it appears, from the start of the scene. Only `on_create` can change this.
    pub born_sec: f32,
    /// How long it then lasts, if not for good. Only `on_create` can change this.
    pub life_sec: Option<f32>,
}

/// A script asked for a target that the scene does not have.
#[derive(Debug, thiserror::Error)]
#[error("the scene `{scene}` has no `{target}`")]
pub struct MissingTarget {
    /// The scene's id.
    pub scene: String,
    /// What was asked for.
    pub target: Target,
}

/// Finds a target, in the space of an element's parent.
pub(crate) type Locate<'a> = &'a dyn Fn(&Target) -> Result<Vec3, MissingTarget>;

/// One moment of an element's life.
pub struct Tick<'a> {
    pub(crate) time_sec: f64,
    pub(crate) locate: Locate<'a>,
}

impl Tick<'_> {
    /// How long it has been alive, with its `leadSec` added.
    pub fn time_sec(&self) -> f64 {
        self.time_sec
    }

    /// Where a target such as `actor:otto` or `camera` is, in the space of the element's parent.
    pub fn target_m(&self, target: &str) -> Outcome<[f32; 3]> {
        let target = target
            .parse::<Target>()
            .map_err(|error| error.to_string())?;
        Ok(self.point_of_m(&target)?.into())
    }

    pub(crate) fn point_of_m(&self, target: &Target) -> Outcome<Vec3> {
        Ok((self.locate)(target).map_err(|missing| missing.to_string())?)
    }
}

pub(crate) enum Addition {
    /// An element as a script wrote it, which has yet to be checked.
    Json(String),
    /// A generator's copy of an element that the job wrote.
    Copy(Box<Element>),
}

/// The elements that a hook adds to the set.
pub struct Additions {
    pub(crate) added: Vec<Addition>,
    /// How many more elements may be added before the job reaches its limit.
    pub(crate) remaining_elements: usize,
    pub(crate) seed: u32,
}

impl Additions {
    /// Adds an element, written in JSON as in a set. It may have scripts of its own.
    pub fn add(&mut self, element_json: impl Into<String>) -> Outcome {
        self.reserve(1)?;
        self.added.push(Addition::Json(element_json.into()));
        Ok(())
    }

    /// A number to vary things by, which differs for each use of a script.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Counts some elements against the job's limit, before they are made.
    pub(crate) fn reserve(&mut self, count: u64) -> Outcome {
        if count > self.remaining_elements as u64 {
            let limit = limits::ELEMENTS;
            return Err(format!("this takes the job past the limit of {limit} elements").into());
        }
        self.remaining_elements -= count as usize;
        Ok(())
    }
}

/// A factory that builds a script from the `args` of one use of it.
pub(crate) type ScriptFactory =
    std::sync::Arc<dyn Fn(&[Arg]) -> Outcome<Box<dyn Script>> + Send + Sync>;
