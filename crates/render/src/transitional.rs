//! Signatures that the tests have yet to move from.

impl crate::backend::Renderer {
    #[deprecated = "use picture_of(frame, &cache)"]
    pub fn draw(
        &self,
        frame: &reelwright_draw::Frame,
        picture: &mut reelwright_draw::Picture,
    ) -> crate::error::Outcome<()> {
        *picture = self.picture_of(frame, &reelwright_util::Cache::new(0))?;
        Ok(())
    }

    #[deprecated = "use draw_lowered(layers, &cache, retained, picture)"]
    pub fn draw_layers(
        &self,
        layers: &[reelwright_draw::lower::Layer],
        retained: &mut reelwright_raster::RetainedLayers,
        picture: &mut reelwright_draw::Picture,
    ) -> crate::error::Outcome<()> {
        self.draw_lowered(layers, &reelwright_util::Cache::new(0), retained, picture)
    }
}
