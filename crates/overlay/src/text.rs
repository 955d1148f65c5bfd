//! Lays out and draws the text of an overlay layer: a title, or subtitles that change with time.
//!
//! A title is treated as one subtitle that never ends. Layout is done in *ems*, the font's size.
//! The result is in pixels from the centre of the layer's rectangle, with y down.

use crate::op::TimedOp;
use crate::tween::Values;
use glam::Vec2;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::subtitles::Subtitle;
use reelwright_spec::doc::{Align, Outline, VerticalAlign};
use reelwright_spec::{Code, Diagnostic};
use reelwright_text::Font;
use reelwright_util::{Digest, IntervalIndex, SizePx, Srgba};
use std::collections::{BTreeMap, BTreeSet};

const DEFAULT_LINE_SPACING_EM: f32 = 1.2;

/// How far the baseline is below the middle of its line. This much centres capital letters.
const BASELINE_DROP_EM: f32 = 0.34;

/// More subtitles than this at once would fill the frame, so the later ones wait.
const MAX_SUBTITLES_AT_ONCE: usize = 8;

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

/// Parses each font file once, however many layers use it.
#[derive(Default)]
pub struct FontLoader {
    /// `None` for a file that is not a font.
    by_file: BTreeMap<Digest, Option<Font>>,
}

impl FontLoader {
    /// The font that a `draw` op names, or the bundled font if the op has no `font`.
    pub fn load(&mut self, op: &TimedOp) -> Result<Font, Box<Diagnostic>> {
        let Some(file) = &op.file else {
            return Ok(Font::bundled());
        };

        let entry = self.by_file.entry(file.digest());
        let font = entry.or_insert_with(|| Font::from_blob(file.clone()));
        font.clone().ok_or_else(|| {
            let name = op.written.content.font.as_deref().unwrap_or_default();
            let message = format!("cannot use `{name}`: it is not a TrueType or OpenType font");
            op.problem(Code::Syntax, "font", message).into()
        })
    }
}

/// The words of a text layer, and how they look.
pub struct Text {
    font: Font,
    /// In the order in which they start.
    subtitles: Vec<Subtitle>,
    by_frame: IntervalIndex,
    /// The most text that it can show on one frame.
    pub max_shown_bytes: usize,
    em_px: f32,
    line_spacing_em: f32,
    /// The fraction of the spare width that goes left of a line, and of the spare height that goes
    /// above the text. 0.5 centres it.
    alignment: Vec2,
    /// The fractions of the rectangle's width and height that are kept clear on each side.
    margin: Vec2,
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
    pub fn new(op: &TimedOp, font: Font, frame_size: SizePx) -> Text {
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

        Text {
            font,
            by_frame: IntervalIndex::new(subtitles.iter().map(|subtitle| subtitle.frames.clone())),
            max_shown_bytes: max_shown_bytes(&subtitles),
            subtitles,
            em_px: frame_size.px_from_px1080(written.size_px1080.unwrap_or(defaults.size_px1080)),
            line_spacing_em: written.line_spacing.unwrap_or(DEFAULT_LINE_SPACING_EM),
            alignment: alignment_fractions(
                written.align.unwrap_or_default(),
                written.vertical_align.unwrap_or(defaults.vertical_align),
            ),
            margin,
            color: written.color.map_or(Srgba::WHITE, |color| color.0),
            outline,
        }
    }

    /// A warning at `op`, if the font lacks any of the text's characters.
    pub fn check_glyphs(&self, op: &TimedOp) -> Option<Diagnostic> {
        // An episode's subtitles repeat most of their words, so each word is shaped only once.
        let words: BTreeSet<&str> = self
            .subtitles
            .iter()
            .flat_map(|subtitle| subtitle.text.split_whitespace())
            .collect();
        let missing = self.font.missing_from(words);
        if missing.is_empty() {
            return None;
        }

        let field = match op.subtitles {
            Some(_) => "subtitles",
            None => "text",
        };
        let message = format!("the font has no glyph for {:?}", String::from_iter(missing));
        let warning = op.problem(Code::MissingGlyph, field, message);
        Some(warning.with_help("give a `font` that has"))
    }

    /// What it says on a frame. Subtitles that overlap in time go on separate lines.
    pub fn text_at(&self, frame: u32) -> String {
        let showing = self.by_frame.containing(frame);
        let texts: Vec<&str> = showing
            .into_iter()
            .take(MAX_SUBTITLES_AT_ONCE)
            .map(|index| self.subtitles[index].text.as_str())
            .collect();
        texts.join("\n")
    }

    /// Draws what it says on a frame, or returns `None` if that is nothing. Glyphs that are far
    /// from `seen_px`, the corners of a box round the frame, are left out.
    pub fn draw(
        &self,
        id: ItemId,
        frame: u32,
        values: &Values,
        rect_size_px: Vec2,
        seen_px: [Vec2; 2],
    ) -> Option<Group> {
        let glyphs = self.lay_out(&self.text_at(frame), rect_size_px, seen_px);
        if glyphs.contours.is_empty() {
            return None;
        }

        let mut nodes = Vec::new();
        if let Some(outline) = &self.outline {
            // The fill covers the inner half of the stroke. A stroke's width is in the frame's
            // pixels, so it does not follow the layer's scale by itself.
            nodes.push(Node::Stroke {
                path: glyphs.clone(),
                width_px: 2.0 * outline.width_px * values.scale,
                color: outline.color.times(values.tint.0),
            });
        }
        nodes.push(Node::fill(glyphs, self.color.times(values.tint.0)));
        Some(Group::new(id, nodes))
    }

    /// The outlines of `text`, wrapped to the rectangle's width. Text that is taller than the
    /// rectangle overflows it, as a roll of credits must.
    fn lay_out(&self, text: &str, rect_size_px: Vec2, seen_px: [Vec2; 2]) -> Path {
        let box_em = rect_size_px * (1.0 - 2.0 * self.margin) / self.em_px;
        let lines = self.font.wrap(text, box_em.x);
        let top_em = (box_em.y - lines.len() as f32 * self.line_spacing_em) * self.alignment.y;

        let [min_em, max_em] = self.origins_to_draw_em(seen_px);
        let mut glyphs = Path::default();
        for (row, line) in lines.iter().enumerate() {
            let baseline_em = top_em + (row as f32 + 0.5) * self.line_spacing_em + BASELINE_DROP_EM;
            if !(min_em.y..max_em.y).contains(&(baseline_em - box_em.y / 2.0)) {
                continue;
            }
            let left_em = (box_em.x - self.font.width_em(line)) * self.alignment.x;
            let origin_em = Vec2::new(left_em, baseline_em) - box_em / 2.0;

            let stretch_em = min_em.x - origin_em.x..max_em.x - origin_em.x;
            let path = self.font.shape_part(line, stretch_em).path;
            let to_px = |point_em: Vec2| (origin_em + point_em * FLIP_Y) * self.em_px;
            glyphs.contours.extend(path.mapped(to_px).contours);
        }
        glyphs
    }

    /// The corners of a box that holds the origin of every glyph that may show in `seen_px`.
    fn origins_to_draw_em(&self, [min_px, max_px]: [Vec2; 2]) -> [Vec2; 2] {
        let outline_px = self
            .outline
            .as_ref()
            .map_or(0.0, |outline| outline.width_px);
        let reach_em = self.font.reach_em() + outline_px / self.em_px;
        let min_cell = ((min_px / self.em_px - reach_em) / CULLING_CELL_EM).floor();
        let max_cell = ((max_px / self.em_px + reach_em) / CULLING_CELL_EM).ceil();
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
    subtitles
}

fn max_shown_bytes(subtitles: &[Subtitle]) -> usize {
    let mut lengths = Vec::from_iter(subtitles.iter().map(|subtitle| subtitle.text.len()));
    lengths.sort_unstable();
    lengths.iter().rev().take(MAX_SUBTITLES_AT_ONCE).sum()
}

fn alignment_fractions(horizontal: Align, vertical: VerticalAlign) -> Vec2 {
    let x = match horizontal {
        Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    let y = match vertical {
        VerticalAlign::Top => 0.0,
        VerticalAlign::Middle => 0.5,
        VerticalAlign::Bottom => 1.0,
    };
    Vec2::new(x, y)
}
