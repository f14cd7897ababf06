//! The settings that derive labels from posts.

use idokoro_engine::setting::SettingMetadata;
use serde::{Deserialize, Serialize};

idokoro_engine::settings! {
    /// The rules by which homes are made from posts.
    #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Labelling {
        /// Geotagged posts that a user needs to get a label
        min_posts: u32 = 5 => SettingMetadata::new("min-posts", "Least posts for a label", "ラベルに必要な投稿数");
        /// Drop posts whose client's name contains any of these, in any case; "" drops none
        bot_clients: Vec<String> = ["bot", "ifttt", "dlvr.it", "twitterfeed", "autotweety", "nightfoxduo"].map(String::from).into()
            => SettingMetadata::new("bot-clients", "Bot clients contain", "botとみなすクライアント名");
    }
}
