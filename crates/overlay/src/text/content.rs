//! Lays out and draws a text layer, in pixels from the centre of its rectangle, with y down.

use super::fit::FittedText;
use super::parts::Parts;
use super::text_box::{MIN_SIZE_PX1080, TextBox, alignment_fractions};
use crate::op::TimedOp;
use crate::tween::Values;
use glam::{BVec2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::subtitles::Subtitle;
use reelwright_spec::doc::{Outline, VerticalAlign};
use reelwright_spec::{Code, Diagnostic};
use reelwright_text::{FontList, normalized};
use reelwright_util::{Cache, Digester, FrameRate, IntervalIndex, Keep, SizePx, Srgba};
use std::sync::Arc;

const DEFAULT_LINE_SPACING_EM: f32 = 1.2;

/// How far the baseline is below the middle of its line. This much centres capital letters.
const BASELINE_DROP_EM: f32 = 0.34;

/// More subtitles than this at once would fill the frame, so the later ones wait.
const MAX_SUBTITLES_AT_ONCE: usize = 8;
/// A subtitle is not divided into parts that would, on average, be gone sooner than this.
const MIN_PART_SEC: f32 = 0.3;

/// The glyphs that are outlined are chosen by squares of this side. Text that moves then keeps one
/// path for many frames, and an export stores that path once.
const CULLING_CELL_EM: f32 = 16.0;

/// Glyph outlines have y up, and the layer has y down.
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// The settings whose defaults differ between titles and subtitles.
struct Defaults {
    /// The em, in pixels of a 1080-line frame.
    size_px1080: f32,
    vertical_align: VerticalAlign,
    has_outline: bool,
    /// Applies only when the op gives no `rect`.
    margin: Vec2,
}

const TITLE_DEFAULTS: Defaults = Defaults {
    size_px1080: 72.0,
    vertical_align: VerticalAlign::Middle,
    has_outline: false,
    margin: Vec2::ZERO,
};

const SUBTITLE_DEFAULTS: Defaults = Defaults {
    size_px1080: 48.0,
    vertical_align: VerticalAlign::Bottom,
    has_outline: true,
    margin: Vec2::new(0.08, 0.05),
};

/// The words of a text layer, and how they look.
pub struct Text {
    fonts: FontList,
    /// The JSON Pointer of the op's `text` or `subtitles`.
    path: String,
    /// Whether it is one text that never changes, and is never divided.
    is_title: bool,
    rate: FrameRate,
    /// Holds its layouts.
    cache: Cache,
    /// In the order in which they start.
    subtitles: Vec<Subtitle>,
    by_frame: IntervalIndex,
    /// The most text that it can show on one frame.
    pub max_shown_bytes: usize,
    pub text_box: TextBox,
    color: Srgba,
    outline: Option<OutlinePx>,
}

/// A line round the letters, scaled to the frame.
struct OutlinePx {
    color: Srgba,
    /// How far it reaches out from the letters' edges.
    width_px: f32,
}

impl Text {
    /// The text that a `draw` op describes.
    pub fn new(
        op: &TimedOp,
        fonts: FontList,
        frame_size: SizePx,
        rate: FrameRate,
        cache: &Cache,
    ) -> Text {
        let written = &op.written.content;
        let defaults = match op.subtitles {
            Some(_) => SUBTITLE_DEFAULTS,
            None => TITLE_DEFAULTS,
        };

        let subtitles = subtitles_in_order(op);
        let margin = match op.written.values.rect {
            Some(_) => Vec2::ZERO,
            None => defaults.margin,
        };
        let outline = written
            .outline
            .or(defaults.has_outline.then(Outline::default))
            .filter(|outline| outline.width_px1080 > 0.0)
            .map(|outline| OutlinePx {
                color: outline.color.0,
                width_px: frame_size.px_from_px1080(outline.width_px1080),
            });

        let text_box = TextBox {
            frame_size,
            moves: BVec2::FALSE,
            em_px: frame_size.px_from_px1080(written.size_px1080.unwrap_or(defaults.size_px1080)),
            line_spacing_em: written.line_spacing.unwrap_or(DEFAULT_LINE_SPACING_EM),
            alignment: alignment_fractions(
                written.align.unwrap_or_default(),
                written.vertical_align.unwrap_or(defaults.vertical_align),
            ),
            margin,
        };

        let is_title = op.subtitles.is_none();
        let field = if is_title { "text" } else { "subtitles" };
        Text {
            fonts,
            path: format!("{}/{field}", op.path),
            is_title,
            rate,
            cache: cache.clone(),
            by_frame: IntervalIndex::new(subtitles.iter().map(|subtitle| subtitle.frames.clone())),
            max_shown_bytes: max_shown_bytes(&subtitles),
            subtitles,
            text_box,
            color: written.color.map_or(Srgba::WHITE, |color| color.0),
            outline,
        }
    }

    /// Warns of whatever will not be shown as it is written. `values` are the layer's once its
    /// size has settled.
    pub fn check(&self, values: &Values) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut warn = |code, message: String, help: &str| {
            warnings.push(Diagnostic::new(code, &self.path, message).with_help(help));
        };

        let texts = self.subtitles.iter().map(|subtitle| subtitle.text.as_str());
        for (shortfall, characters) in self.fonts.shortfalls(texts) {
            let message = shortfall.message(&characters);
            warn(Code::MissingGlyph, message, shortfall.help());
        }
        if let Some(frame) = first_crowded_frame(&self.subtitles) {
            let message = format!(
                "only {MAX_SUBTITLES_AT_ONCE} subtitles show at once, and frame {frame} has more"
            );
            warn(Code::NoEffect, message, "check their times");
        }
        let has_width = self.text_box.size_px(values).x > 0.0;
        if self.is_title && has_width && !self.fitted(&self.text_at(0, values), values).fits {
            let message = format!(
                "this text does not fit: even at {MIN_SIZE_PX1080} px it breaks a word or leaves \
                 the frame"
            );
            warn(
                Code::TextOverflow,
                message,
                "shorten it, or widen its `rect`",
            );
        }
        warnings
    }

    /// What it says on a frame. Subtitles that overlap in time go on separate lines.
    pub fn text_at(&self, frame: u32, values: &Values) -> String {
        let showing = self.by_frame.containing(frame).into_iter();
        let shown = showing.take(MAX_SUBTITLES_AT_ONCE);
        let texts = shown.map(|index| self.part_at(&self.subtitles[index], frame, values));
        Vec::from_iter(texts).join("\n")
    }

    /// As much of a subtitle as shows on one of its frames.
    fn part_at(&self, subtitle: &Subtitle, frame: u32, values: &Values) -> String {
        if self.is_title {
            return subtitle.text.clone();
        }
        let width_em = self.text_box.size_px(values).x / self.text_box.em_px;
        let frames = subtitle.frames.len() as u32;
        let max_parts = ((frames as f32 / self.rate.hz() / MIN_PART_SEC) as u32).clamp(1, frames);

        let mut key = self.cache_key(&subtitle.text);
        key.value(width_em).value([frames, max_parts]);
        let parts = self.cache.get_or_make(key.finish(), Keep::NextFrame, || {
            let words = self.fonts.words(&subtitle.text);
            Parts::new(&words, width_em, frames, max_parts)
        });
        parts.at(frame - subtitle.frames.start).into()
    }

    fn cache_key(&self, text: &str) -> Digester {
        let mut key = Digester::default();
        key.value(self.fonts.digest().0).list(text.as_bytes());
        key
    }

    fn fitted(&self, text: &str, values: &Values) -> Arc<FittedText> {
        let room = self.text_box.room(values);
        let mut key = self.cache_key(text);
        key.value([room.width_em, room.word_em, room.min_scale]);
        key.value([
            room.height_em,
            room.preferred_height_em,
            room.line_spacing_em,
        ]);
        self.cache.get_or_make(key.finish(), Keep::NextFrame, || {
            FittedText::new(self.fonts.shape(text), room)
        })
    }

    /// Draws what it says on a frame, or returns `None` if that is nothing. Glyphs that are far
    /// from `seen_px`, the corners of a box round the frame, are left out.
    pub fn draw(
        &self,
        id: ItemId,
        frame: u32,
        values: &Values,
        seen_px: [Vec2; 2],
    ) -> Option<Group> {
        let fitted = self.fitted(&self.text_at(frame, values), values);
        let glyphs = self.outlines(&fitted, self.text_box.size_px(values), seen_px);
        if glyphs.contours.is_empty() {
            return None;
        }

        let mut nodes = Vec::new();
        if let Some(outline) = &self.outline {
            // The fill covers the inner half of the stroke. A stroke's width is in the frame's
            // pixels, so it does not follow the layer's scale by itself.
            nodes.push(Node::Stroke {
                path: glyphs.clone(),
                width_px: 2.0 * outline.width_px * values.scale * fitted.scale,
                color: outline.color.times(values.tint.0),
            });
        }
        nodes.push(Node::fill(glyphs, self.color.times(values.tint.0)));
        Some(Group::new(id, nodes))
    }

    /// Text that is taller than its box overflows it.
    fn outlines(&self, fitted: &FittedText, box_px: Vec2, seen_px: [Vec2; 2]) -> Path {
        let em_px = self.text_box.em_px * fitted.scale;
        let box_em = box_px / em_px;
        let lines = &fitted.lines;
        let top_em = (box_em.y - lines.len() as f32 * self.text_box.line_spacing_em)
            * self.text_box.alignment.y;

        let [min_em, max_em] = self.origins_to_draw_em(seen_px.map(|corner_px| corner_px / em_px));
        let mut glyphs = Path::default();
        for (row, line) in lines.iter().enumerate() {
            let baseline_em =
                top_em + (row as f32 + 0.5) * self.text_box.line_spacing_em + BASELINE_DROP_EM;
            if !(min_em.y..max_em.y).contains(&(baseline_em - box_em.y / 2.0)) {
                continue;
            }
            let left_em = (box_em.x - line.width_em) * self.text_box.alignment.x;
            let origin_em = Vec2::new(left_em, baseline_em) - box_em / 2.0;

            let stretch_em = min_em.x - origin_em.x..max_em.x - origin_em.x;
            let path = line.path_along(stretch_em);
            let to_px = |point_em: Vec2| (origin_em + point_em * FLIP_Y) * em_px;
            glyphs.contours.extend(path.mapped(to_px).contours);
        }
        glyphs
    }

    /// The corners of a box that holds the origin of every glyph that may show in another.
    fn origins_to_draw_em(&self, [min_em, max_em]: [Vec2; 2]) -> [Vec2; 2] {
        let outline_px = self
            .outline
            .as_ref()
            .map_or(0.0, |outline| outline.width_px);
        let reach_em = self.fonts.reach_em() + outline_px / self.text_box.em_px;
        let min_cell = ((min_em - reach_em) / CULLING_CELL_EM).floor();
        let max_cell = ((max_em + reach_em) / CULLING_CELL_EM).ceil();
        [min_cell, max_cell].map(|cell| cell * CULLING_CELL_EM)
    }
}

/// An op's title and subtitles, in the order in which they start.
fn subtitles_in_order(op: &TimedOp) -> Vec<Subtitle> {
    let title = op.written.content.text.clone().map(|text| Subtitle {
        frames: 0..u32::MAX,
        text,
    });

    let mut subtitles = Vec::from_iter(title);
    subtitles.extend(op.subtitles.iter().flatten().cloned());
    subtitles.sort_by_key(|subtitle| subtitle.frames.start);
    for subtitle in &mut subtitles {
        subtitle.text = normalized(&subtitle.text);
    }
    subtitles
}

/// The first frame on which more subtitles are due than can be shown.
fn first_crowded_frame(subtitles: &[Subtitle]) -> Option<u32> {
    let mut ends = Vec::new();
    for Subtitle { frames, .. } in subtitles {
        ends.retain(|&end| end > frames.start);
        ends.push(frames.end);
        if ends.len() > MAX_SUBTITLES_AT_ONCE {
            return Some(frames.start);
        }
    }
    None
}

fn max_shown_bytes(subtitles: &[Subtitle]) -> usize {
    let mut lengths = Vec::from_iter(subtitles.iter().map(|subtitle| subtitle.text.len()));
    lengths.sort_unstable();
    lengths.iter().rev().take(MAX_SUBTITLES_AT_ONCE).sum()
}
