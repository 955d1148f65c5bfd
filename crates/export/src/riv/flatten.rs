//! Rive fades and blends each shape by itself. To fade some as one picture, what each hides is cut out of those under it.

use super::mark::{Mark, Paint};
use super::outline::tidied;
use super::still::Sheet;
use glam::Vec2;
use reelwright_draw::art::{Brush, FillRule};
use reelwright_draw::nib::Nib;
use reelwright_draw::{Blend, Region};

impl Sheet<'_> {
    /// Gives the marks from `start` on an opacity and a blend as a whole.
    pub(super) fn lay_as_one(&mut self, start: usize, opacity: f32, blend: Blend) {
        let is_plain = matches!(blend, Blend::Alpha | Blend::Opaque);
        if opacity == 1.0 && is_plain {
            return;
        }
        if self.marks[start..]
            .iter()
            .map(|mark| mark.paints.len())
            .sum::<usize>()
            > 1
        {
            self.flatten(start);
        }
        for mark in &mut self.marks[start..] {
            mark.paints = mark
                .paints
                .drain(..)
                .map(|paint| paint.faded(opacity))
                .collect();
            mark.blend = if is_plain { mark.blend } else { blend };
        }
    }

    fn flatten(&mut self, start: usize) {
        let (marks, tolerance_px) = (self.marks.split_off(start), self.tolerance.merging_px());
        let mut insides: Vec<Option<Region>> = vec![None; marks.len()];
        for &clip in marks
            .iter()
            .flat_map(|mark| &mark.clips)
            .filter(|&&clip| clip >= start)
        {
            insides[clip - start].get_or_insert_with(|| inside(&marks[clip - start], tolerance_px));
        }
        // Each opaque area so far, with its bounds, from the top down.
        let (mut hiding, mut shown) = (Vec::<(Region, (Vec2, Vec2))>::new(), Vec::new());
        for (mark, paint) in marks
            .iter()
            .flat_map(|mark| mark.paints.iter().map(move |paint| (mark, paint)))
            .rev()
        {
            let clips = mark
                .clips
                .iter()
                .filter_map(|clip| insides[clip.checked_sub(start)?].as_ref());
            let area = clips.fold(painted(mark, paint, tolerance_px), |area, clip| {
                area.within(clip)
            });
            let Some((least, most)) = area.bounds() else {
                continue;
            };
            let near = hiding
                .iter()
                .filter(|(_, bounds)| bounds.0.cmplt(most).all() && least.cmplt(bounds.1).all());
            let seen = area.minus(&Region::overlapping(near.map(|(other, _)| other.clone())));
            if !seen.is_empty()
                && paint.is_opaque()
                && matches!(mark.blend, Blend::Alpha | Blend::Opaque)
            {
                hiding.push((area, (least, most)));
            }
            shown.push((mark, paint, tidied(&seen, self.tolerance)));
        }
        for (mark, paint, outline) in shown
            .into_iter()
            .rev()
            .filter(|shown| !shown.2.contours.is_empty())
        {
            let mut clips: Vec<_> = mark
                .clips
                .iter()
                .copied()
                .filter(|&clip| clip < start)
                .collect();
            let color = match *paint {
                Paint::Fill {
                    brush: Brush::Solid(color),
                    ..
                }
                | Paint::Stroke { color, .. } => Some(color),
                _ => None,
            };
            let own = match color {
                Some(color) => Mark {
                    blend: mark.blend,
                    change: mark.change,
                    ..Mark::new(mark.key, outline, vec![Paint::solid(color)])
                },
                // A gradient or an image is in the mark's own space, so it stays there and is clipped.
                None => {
                    clips.push(
                        self.push(Mark::new(mark.key.child("seen"), outline, Vec::new()), &[]),
                    );
                    Mark {
                        paints: vec![paint.clone()],
                        ..mark.clone()
                    }
                }
            };
            self.push(own, &clips);
        }
    }
}

/// The pixels that a mark lets through, as a clip.
pub(super) fn inside(mark: &Mark, tolerance_px: f32) -> Region {
    Region::enclosed(
        &mark.outline_px().flattened(tolerance_px),
        FillRule::NonZero,
    )
}

/// The pixels that one of a mark's paints covers.
pub(super) fn painted(mark: &Mark, paint: &Paint, tolerance_px: f32) -> Region {
    let outline = mark.outline_px();
    match paint {
        Paint::Fill { rule, .. } => Region::enclosed(&outline.flattened(tolerance_px), *rule),
        Paint::Stroke { width_px, .. } => Region::enclosed(
            &Nib::round(*width_px)
                .outline(&outline, tolerance_px)
                .flattened(1.0),
            FillRule::NonZero,
        ),
        Paint::Picture { mesh: None, .. } => {
            Region::enclosed(&outline.flattened(1.0), FillRule::NonZero)
        }
        Paint::Picture {
            mesh: Some(mesh), ..
        } => {
            let corner = |&index: &u32| outline.contours[0].knots[index as usize].point;
            Region::union_of(
                mesh.indices
                    .chunks(3)
                    .map(|triangle| Region::simple(triangle.iter().map(corner).collect())),
            )
        }
    }
}
