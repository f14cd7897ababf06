//! Positions the captions of a layer, for the canvas and for SVG.

use super::{BoundLayer, Bounds};
use crate::svg::{LINE_HEIGHT, estimate_text_width};

impl BoundLayer<'_> {
    /// Returns the captions that fit a pane of `width` × `height` pixels without overlap, each with the left end of
    /// its baseline.
    ///
    /// `to_pane` converts map units to pixels.
    pub fn lay_out_captions(
        &self,
        [width, height]: [f64; 2],
        to_pane: impl Fn([f64; 2]) -> [f64; 2],
    ) -> Vec<(&str, [f64; 2])> {
        let pane = Bounds { left: 0.0, top: 0.0, right: width, bottom: height };
        let (mut occupied, mut positioned) = (Vec::<Bounds>::new(), Vec::new());
        for (area, caption) in &self.captions {
            let ([x, y], half_width) =
                (to_pane(self.geometry().centres[area.index()]), estimate_text_width(caption) / 2.0);
            let text_bounds = Bounds {
                left: x - half_width,
                top: y - LINE_HEIGHT / 2.0,
                right: x + half_width,
                bottom: y + LINE_HEIGHT / 2.0,
            };
            if text_bounds.overlaps(pane) && !occupied.iter().any(|other| other.overlaps(text_bounds)) {
                positioned.push((caption.as_str(), [text_bounds.left, y + LINE_HEIGHT / 4.0]));
                occupied.push(text_bounds);
            }
        }
        positioned
    }
}
