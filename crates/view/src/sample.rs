//! The synthetic data that a tab uses until the user loads files.

use idokoro_engine::synth::{PostSettings, Settings};
use idokoro_schema::Source;

use crate::Tab;

/// The settings of the synthetic sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The generator settings of the follow graph.
    pub network: Settings,
    /// The posts, which only the Posts tab has.
    pub posts: PostSettings,
    /// Whether the sample for homes is a dump of posts instead of a graph with labels.
    pub is_dump: bool,
}

impl Sample {
    /// Returns the sample that `tab` opens with.
    pub fn default_for(tab: Tab) -> Self {
        let network = if tab == Tab::Posts {
            Settings { users: 1500, ..Settings::new_sample() }
        } else {
            Settings::new_sample()
        };
        Self { network, posts: PostSettings::new_sample(), is_dump: false }
    }

    /// Returns the settings of a dump that is small enough to load quickly.
    pub fn default_dump() -> Self {
        let network = Settings { users: 2000, ..Settings::new_sample() };
        Self { network, is_dump: true, ..Self::default_for(Tab::Homes) }
    }

    /// Returns the data source that generates this sample for `tab`.
    pub fn as_source(self, tab: Tab) -> Source {
        let Self { network, posts, is_dump } = self;
        match tab {
            Tab::Posts => Source::SyntheticPosts { network, posts },
            _ if is_dump => Source::SyntheticDump(network),
            _ => Source::Synthetic(network),
        }
    }
}
