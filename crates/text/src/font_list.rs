//! The fonts that some text may use. Each letter is set in the first of them that has it.

use crate::font::{COMIC_NEUE, COMIC_RELIEF, DEJAVU_SANS, Font};
use parley::fontique::{Collection, CollectionOptions, FontInfoOverride};
use parley::{
    FontContext, FontFamily, FontFamilyName, Layout, LayoutContext, OverflowWrap, StyleProperty,
};
use reelwright_util::{Digest, Digester};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The font size that layout works at. Most fonts have this many units in an em, so their advances
/// stay whole numbers and add up exactly.
pub(crate) const UNITS_PER_EM: f32 = 1000.0;

/// Clones share all of it.
#[derive(Clone)]
pub struct FontList(Arc<Inner>);

struct Inner {
    fonts: Vec<Font>,
    /// The name under which each font is known to `parley`, which is its index. Two files may well
    /// have the same name inside.
    families: Vec<FontFamilyName<'static>>,
    digest: Digest,
    reach_em: f32,
    /// These hold only caches and spare memory, so a layout does not depend on those before it.
    contexts: Mutex<(FontContext, LayoutContext<()>)>,
}

impl FontList {
    /// Only the bundled fonts.
    pub fn bundled() -> FontList {
        static LIST: LazyLock<FontList> = LazyLock::new(|| FontList::with_fallbacks(Vec::new()));
        LIST.clone()
    }

    /// The bundled fonts, with others that are tried straight after the first of those.
    pub fn with_fallbacks(fallbacks: Vec<Font>) -> FontList {
        let mut fonts = vec![COMIC_NEUE.clone()];
        fonts.extend(fallbacks);
        fonts.extend([COMIC_RELIEF.clone(), DEJAVU_SANS.clone()]);
        FontList::new(fonts)
    }

    /// This list, with another font that is tried before all of it.
    pub fn after(&self, first: Font) -> FontList {
        FontList::new([&[first], &self.0.fonts[..]].concat())
    }

    fn new(fonts: Vec<Font>) -> FontList {
        let mut collection = Collection::new(CollectionOptions {
            shared: false,
            system_fonts: false,
        });
        let mut families = Vec::new();
        let mut digester = Digester::default();
        for (index, font) in fonts.iter().enumerate() {
            let family = index.to_string();
            // With the attributes that layout asks for, no font is emboldened, slanted or varied.
            let plain = FontInfoOverride {
                family_name: Some(&family),
                width: Some(Default::default()),
                style: Some(Default::default()),
                weight: Some(Default::default()),
                axes: None,
            };
            collection.register_fonts(font.file.clone(), Some(plain));
            families.push(FontFamilyName::Named(family.into()));
            digester.list(font.digest.map(|digest| digest.0).as_slice());
        }

        let font_context = FontContext {
            collection,
            source_cache: Default::default(),
        };
        FontList(Arc::new(Inner {
            families,
            digest: digester.finish(),
            reach_em: fonts.iter().map(Font::reach_em).fold(0.0, f32::max),
            contexts: Mutex::new((font_context, LayoutContext::new())),
            fonts,
        }))
    }

    /// A digest of which fonts it has, and their order.
    pub fn digest(&self) -> Digest {
        self.0.digest
    }

    /// How far from its origin any glyph may reach, across or up and down.
    pub fn reach_em(&self) -> f32 {
        self.0.reach_em
    }

    /// The fonts' files, in order.
    pub fn files(&self) -> Vec<Arc<dyn AsRef<[u8]> + Send + Sync>> {
        let bytes_of = |font: &Font| font.file.clone().into_raw_parts().0;
        self.0.fonts.iter().map(bytes_of).collect()
    }

    /// Shapes a paragraph. `long_words` says whether one that is too wide for a line may be broken.
    pub(crate) fn layout(&self, paragraph: &str, long_words: OverflowWrap) -> Layout<()> {
        let mut contexts = (self.0.contexts.lock()).unwrap_or_else(PoisonError::into_inner);
        let (fonts, layouts) = &mut *contexts;
        let mut builder = layouts.ranged_builder(fonts, paragraph, 1.0, false);
        let families = FontFamily::List(self.0.families[..].into());
        builder.push_default(StyleProperty::FontFamily(families));
        builder.push_default(StyleProperty::FontSize(UNITS_PER_EM));
        builder.push_default(StyleProperty::OverflowWrap(long_words));
        builder.build(paragraph)
    }
}
