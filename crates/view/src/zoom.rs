//! The zoom and centre of a map, as stored in a link.

use idokoro_engine::setting::{ParseSettingError, SettingValue};

/// A camera position. Its text form, such as `4,0.6,0.55`, is the magnification followed by the centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    /// The magnification, where 1 shows the whole basemap.
    pub factor: f64,
    /// The centre, as fractions of the basemap's width and height from its top left corner.
    pub centre: [f64; 2],
}

impl SettingValue for Zoom {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        match text.split(',').map(f64::parse_text).collect::<Result<Vec<_>, _>>()?[..] {
            [factor, x @ 0.0..=1.0, y @ 0.0..=1.0] if factor >= 1.0 => Ok(Self { factor, centre: [x, y] }),
            _ => Err(ParseSettingError::NotAChoice),
        }
    }

    /// Formats the position with enough digits to be accurate to one pixel at the maximum zoom.
    fn to_text(&self) -> String {
        let Self { factor, centre: [x, y] } = self;
        format!("{factor:.3},{x:.6},{y:.6}")
    }
}
