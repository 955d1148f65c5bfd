//! Builds a *stage*: a set ready for drawing, with its elements (single objects) in place for a
//! frame. A *move* is how one element differs from its rest state. Props are built here too.

use crate::player::Player;
use reelwright_compile::{Show, SolvedScene};
use reelwright_motion::Scene;
use reelwright_motion::scene::{Prop, Set};
use reelwright_spec::Diagnostic;
use reelwright_stage::{Assembly, Detail, Move, Moves, Placing, Stage, Viewpoint};
use reelwright_util::heap::apart;
use reelwright_util::{Digest, Digester, HeapBytes, Keep};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What a scene's tracks and scripts do on the frames of one drawing, or the fault of a script.
struct DrawnMoves(Result<Arc<Moves>, Box<Diagnostic>>);

impl HeapBytes for DrawnMoves {
    fn heap_bytes(&self) -> usize {
        let count = self.0.as_ref().map_or(0, |moves| moves.len());
        count * size_of::<(usize, Move)>()
    }
}

impl Player {
    /// The moves of a scene's elements on a frame. Scripts run once for the frames of a drawing.
    pub(crate) fn drawn_moves(
        &self,
        solved: &SolvedScene,
        frame: u32,
    ) -> Result<Arc<Moves>, Box<Diagnostic>> {
        let show = self.show();
        let mut key = Digester::default();
        key.value(solved.digest.0)
            .value(solved.scene.drawing_frame(frame));
        let keep = Keep::UntilReplaced(solved.digest);
        let drawn = show.cache.get_or_make(key.finish(), keep, || {
            DrawnMoves(solved.sampler().drawn_moves(frame).map(Arc::new))
        });
        drawn.0.clone().map_err(|fault| show.locate(*fault).into())
    }

    /// The stage of a set with these moves. It is cached, and only what moves is built again when
    /// they change. A large set is built only for some viewpoints, which a small one never asks for.
    pub(crate) fn stage(
        &self,
        set: &Set,
        moves: &Moves,
        viewpoints: impl FnOnce() -> Vec<Viewpoint>,
    ) -> Arc<Stage> {
        let cache = &self.show().cache;
        let keep = Keep::UntilReplaced(set.digest());
        let pose_key = pose_key(set, moves);
        // This is asked for even when the stage is cached, so that the cache keeps the meshes too.
        let layout = set.layout(cache);
        let placing = cache.get_or_make(pose_key, keep, || layout.place(moves));
        let detail = if layout.is_small() {
            Arc::new(Detail::FULL)
        } else {
            let viewpoints = viewpoints();
            let key = detail_key(pose_key, &viewpoints);
            cache.get_or_make(key, keep, || Detail::of_set(&placing, &viewpoints))
        };

        let still = self.still_stage(set, &placing, &detail);
        if moves.is_empty() {
            return still;
        }
        let mut key = self.styled_key();
        key.value([pose_key.0, detail.digest().0]);
        // The poses are a series of their own, so that a new one does not replace the still stage.
        let keep = Keep::UntilReplaced(Digest::of(&set.digest().0));
        cache.get_or_make(key.finish(), keep, || {
            still.with_moving_elements(&set.description, &placing, &detail)
        })
    }

    /// The stage of the elements that a placing leaves still.
    fn still_stage(&self, set: &Set, placing: &Placing, detail: &Detail) -> Arc<Stage> {
        let Show { cache, look, .. } = self.show();
        let mut key = self.styled_key();
        key.value([set.digest().0, detail.still_digest(placing).0]);
        cache.get_or_make(key.finish(), Keep::UntilReplaced(set.digest()), || {
            self.count_work(|counts| counts.stages += 1);
            apart(|| Stage::build(&set.description, placing, detail, look, cache))
        })
    }

    /// The whole of a set with these moves, for export.
    pub(crate) fn exported_set(&self, set: &Set, moves: &Moves) -> Arc<Assembly> {
        let cache = &self.show().cache;
        let layout = set.layout(cache);
        cache.get_or_make(
            pose_key(set, moves),
            Keep::UntilReplaced(set.digest()),
            || Assembly::of_exported_set(&set.description, &layout.place(moves)),
        )
    }

    /// The solids of one of a scene's props. Copies that have the same detail share them.
    pub(crate) fn prop_assembly(
        &self,
        scene: &Scene,
        prop: &Prop,
        detail: &Detail,
    ) -> Arc<Assembly> {
        let prop_count = scene.props.len();
        let mut key = Digester::default();
        key.value([prop.digest.0, detail.digest().0])
            .value(prop_count as u64);
        self.show()
            .cache
            .get_or_make(key.finish(), Keep::NextFrame, || {
                Assembly::of_prop(prop.id, &prop.placing, detail, prop_count)
            })
    }
}

/// A digest of all that decides the detail of a large set.
fn detail_key(pose_key: Digest, viewpoints: &[Viewpoint]) -> Digest {
    let mut key = Digester::default();
    key.value(pose_key.0);
    for Viewpoint { camera, toward_key } in viewpoints {
        camera.write_digest(key.list(toward_key.as_slice()));
    }
    key.finish()
}

/// A digest of a set with some moves.
pub(crate) fn pose_key(set: &Set, moves: &Moves) -> Digest {
    let mut key = Digester::default();
    key.value(set.digest().0);
    write_moves(moves, &mut key);
    key.finish()
}

/// The moves that change how a scene's set looks.
///
/// An element that is never seen may be there only to carry an effect, and it can move without the
/// set being put together again.
pub(crate) fn visible_moves<'a>(scene: &Scene, moves: &'a Moves) -> Cow<'a, Moves> {
    let set = &scene.set.description;
    let is_unseen =
        |index: usize| set.elements[index].opacity == 0.0 && set.elements[index].decals.is_empty();
    if !moves.keys().any(|&index| is_unseen(index)) {
        return Cow::Borrowed(moves);
    }

    let mut carriers = BTreeSet::new();
    carriers.extend(
        set.elements
            .iter()
            .filter_map(|element| element.parent.as_ref()),
    );
    let lamps = set.lighting.iter().flat_map(|preset| &preset.practicals);
    carriers.extend(lamps.filter_map(|lamp| lamp.parent.as_ref()));
    carriers.extend(
        scene
            .damage
            .iter()
            .map(|damage| &damage.description.element),
    );
    let mut moves = moves.clone();
    moves.retain(|&index, _| !is_unseen(index) || carriers.contains(&set.elements[index].id));
    Cow::Owned(moves)
}

/// The elements that a scene's tracks or its set's scripts may move, each left at rest.
///
/// A placing with these moves marks them as moving, so that lightmaps and glass leave them out.
pub(crate) fn movers(scene: &Scene) -> Moves {
    let indices = scene
        .element_tracks
        .keys()
        .chain(scene.set.scripts.entities.keys());
    indices.map(|&index| (index, Move::default())).collect()
}

/// Adds every field of the moves to a cache key.
pub(crate) fn write_moves(moves: &Moves, key: &mut Digester) {
    key.value(moves.len() as u64);
    for (&index, moved) in moves {
        let Move {
            position_m,
            yaw_deg,
            tilt_deg,
            roll_deg,
            hidden,
            color,
            brightness,
        } = *moved;
        key.value(index as u64).value(roll_deg).value(hidden);
        key.list(position_m.as_slice())
            .list(yaw_deg.as_slice())
            .list(tilt_deg.as_slice());
        key.list(color.map(|color| color.0).as_slice())
            .list(brightness.as_slice());
    }
}
