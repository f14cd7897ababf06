//! Connects links to the page: its displayed state, its URL and the browser's history.

mod history;
mod page_state;

pub use self::history::History;
pub use self::page_state::{capture_link, format_preview_url, format_url};
