//! The commonly named regions of Japan. The list is model-written.

/// A group of prefectures.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The Japanese name, such as 関東.
    pub name: &'static str,
    /// The name in romaji, such as `Kanto`.
    pub romaji: &'static str,
    /// The numbers of the member prefectures, from 1 for Hokkaido to 47 for Okinawa.
    pub prefectures: &'static [usize],
}

const fn define_region(name: &'static str, romaji: &'static str, prefectures: &'static [usize]) -> Region {
    Region { name, romaji, prefectures }
}

/// The regions whose names need no 地方 after them.
pub const REGIONS: [Region; 12] = [
    define_region("東北", "Tohoku", &[2, 3, 4, 5, 6, 7]),
    define_region("関東", "Kanto", &[8, 9, 10, 11, 12, 13, 14]),
    define_region("甲信越", "Koshinetsu", &[15, 19, 20]),
    define_region("北陸", "Hokuriku", &[15, 16, 17, 18]),
    define_region("中部", "Chubu", &[15, 16, 17, 18, 19, 20, 21, 22, 23]),
    define_region("東海", "Tokai", &[21, 22, 23, 24]),
    define_region("近畿", "Kinki", &[24, 25, 26, 27, 28, 29, 30]),
    define_region("関西", "Kansai", &[25, 26, 27, 28, 29, 30]),
    define_region("山陰", "Sanin", &[31, 32]),
    define_region("山陽", "Sanyo", &[33, 34, 35]),
    define_region("四国", "Shikoku", &[36, 37, 38, 39]),
    define_region("九州", "Kyushu", &[40, 41, 42, 43, 44, 45, 46]),
];

/// This region requires the suffix 地方, because 中国 alone more often means China.
pub(super) const CHUGOKU: Region = define_region("中国地方", "Chugoku", &[31, 32, 33, 34, 35]);
