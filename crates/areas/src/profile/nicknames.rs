//! Unofficial names for parts of Japan. The list is model-written.

/// Each line has some names, and then the codes of the prefectures or municipalities that they cover.
const NICKNAMES: &str = "
    都内 都下 都民 江戸 帝都 tokio = 13000
    23区 東京23区 都心 = 13101 13102 13103 13104 13105 13106 13107 13108 13109 13110 13111 13112 13113 13114 13115 13116 13117 13118 13119 13120 13121 13122 13123
    首都圏 南関東 東京圏 一都三県 = 11000 12000 13000 14000
    北関東 = 08000 09000 10000
    北東北 = 02000 03000 05000
    南東北 = 04000 06000 07000
    みちのく = 02000 03000 04000 07000
    京阪神 = 26000 27000 28000
    中京圏 東海三県 = 21000 23000 24000
    中四国 = 31000 32000 33000 34000 35000 36000 37000 38000 39000
    南九州 = 43000 45000 46000
    道内 道民 道央 道南 道北 道東 蝦夷 蝦夷地 北の大地 試される大地 = 01000
    彩の国 = 11000
    房総 = 12000
    グンマー 上州 = 10000
    湘南 shonan = 14203 14204 14205 14207 14208 14321 14341 14342
    越後 = 15000
    信州 shinshu = 20000
    尾張 三河 = 23000
    浪速 なにわ = 27100
    北摂 泉州 = 27000
    紀州 = 30000
    うどん県 讃岐 = 37000
    琉球 ryukyu = 47000
    杜の都 = 04100
    秋葉原 アキバ akihabara = 13101
    六本木 roppongi = 13103
    原宿 harajuku = 13113
    池袋 ikebukuro = 13116
    吉祥寺 kichijoji = 13203";

/// Yields each nickname with the codes of the places that it covers.
pub(super) fn iter_nicknames() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = NICKNAMES.lines().filter_map(|line| line.split_once('='));
    lines.flat_map(|(names, codes)| names.split_whitespace().map(|name| (name, codes.split_whitespace())))
}
