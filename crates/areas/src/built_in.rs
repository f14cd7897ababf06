//! The atlases that are built into the program.

use std::sync::{Arc, LazyLock};

use crate::atlas::Atlas;
use crate::error::AreasError;
use crate::table::{Area, AreaId};
use crate::{japan, world};

impl Atlas {
    /// Returns the atlas of Japan's municipalities and wards. It is decoded on the first call.
    pub fn get_japan() -> Arc<Self> {
        static JAPAN: LazyLock<Arc<Atlas>> =
            LazyLock::new(|| Atlas::from_japan(japan::build_table(), japan::decode_outlines()).into());
        JAPAN.clone()
    }

    /// Returns the atlas of the world's cities. Only a program that calls this function embeds its file.
    pub fn get_world() -> Arc<Self> {
        static WORLD: LazyLock<Arc<Atlas>> = LazyLock::new(|| {
            Atlas::decode_world(include_bytes!("../data/world.bin"))
                .expect("the built-in world is valid")
                .into()
        });
        WORLD.clone()
    }

    /// Decodes the atlas of the world's cities from `compressed`, which is the content of `data/world.bin`.
    pub fn decode_world(compressed: &[u8]) -> Result<Self, AreasError> {
        world::decode_world(compressed).map(|(table, world)| Self::from_world(table, world))
    }

    /// Returns, for each area of the built-in Japan, the area of this atlas that contains it and its population in
    /// thousands.
    pub fn map_japanese_populations(&self) -> Vec<(Option<AreaId>, f32)> {
        let find_container = |(id, area): (AreaId, &Area)| {
            if self.is_japan() { self.find_containing_area(id) } else { self.locate_point(area.centre) }
        };
        Self::get_japan().table().iter().map(find_container).zip(japan::iter_population_thousands()).collect()
    }
}
