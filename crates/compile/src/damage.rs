//! Builds a scene's damage marks, such as cracks and stains, and checks the limit on their cost.

use reelwright_motion::Scene;
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_stage::{Mark, Moves, middle_m};
use reelwright_style::Look;
use reelwright_util::Cache;

/// A mark for each of the scene's `damage`, drawn at its largest.
pub(crate) fn marks(scene: &Scene, look: &Look, cache: &Cache) -> Vec<Mark> {
    let at_rest = scene.set.layout(cache).place(&Moves::new());
    let middle_m = middle_m(&scene.set.description, &at_rest);
    let mut marks = Vec::new();
    for damage in &scene.damage {
        let largest_m = damage.largest_m();
        marks.extend(Mark::new(
            &damage.description,
            largest_m,
            &at_rest,
            middle_m,
            look,
        ));
    }
    marks
}

/// A mark is cut to each face under it, so many marks on a finely cut model would fill any memory.
pub(crate) fn check_size(scene: &Scene, cache: &Cache) -> Result<(), Box<Diagnostic>> {
    if scene.damage.is_empty() {
        return Ok(());
    }
    let at_rest = scene.set.layout(cache).place(&Moves::new());
    let middle_m = middle_m(&scene.set.description, &at_rest);
    let mut faces = 0;
    for damage in &scene.damage {
        faces += Mark::covered_faces(&damage.description, damage.largest_m(), &at_rest, middle_m);
        if faces > limits::MARKED_FACES {
            let message = format!(
                "this comes to {faces} faces under marks; the limit is {}",
                limits::MARKED_FACES
            );
            let problem = Diagnostic::new(Code::TooLarge, &damage.path, message);
            let help = "use fewer or smaller marks, or put them on a simpler element";
            return Err(problem.with_help(help).into());
        }
    }
    Ok(())
}
