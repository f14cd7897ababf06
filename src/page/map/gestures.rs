//! Recognizes clicks, drags and pinches from pointer positions.

use std::collections::BTreeMap;

use crate::page::viewer::camera::Camera;

/// The distance that a press may move and still be a click.
const CLICK_TOLERANCE_PX: f64 = 5.0;

#[derive(Default)]
pub struct Gesture {
    pressed_pointers: BTreeMap<i32, [f64; 2]>,
    travelled_px: f64,
}

impl Gesture {
    pub fn handle_press(&mut self, pointer: i32, position: [f64; 2]) {
        self.travelled_px = if self.pressed_pointers.is_empty() { 0.0 } else { f64::INFINITY };
        self.pressed_pointers.insert(pointer, position);
    }

    /// Returns `camera` after `pointer` has moved to the pixel `to`, or `None` if that pointer is not pressed.
    pub fn handle_move(
        &mut self,
        pointer: i32,
        to: [f64; 2],
        camera: Camera,
        size: [f64; 2],
    ) -> Option<Camera> {
        let (middle_before, spread_before) = self.measure_pinch();
        let from = std::mem::replace(self.pressed_pointers.get_mut(&pointer)?, to);
        self.travelled_px += (to[0] - from[0]).hypot(to[1] - from[1]);
        let (middle, spread) = self.measure_pinch();
        Some(camera.pan_and_zoom(middle_before, middle, spread / spread_before, size))
    }

    /// Ends the press of `pointer`, and returns whether it was a click.
    pub fn handle_release(&mut self, pointer: i32) -> bool {
        self.pressed_pointers.remove(&pointer).is_some() && self.travelled_px < CLICK_TOLERANCE_PX
    }

    /// Returns the midpoint of the first and last pressed pointers, and their distance, which is at least 1 pixel.
    fn measure_pinch(&self) -> ([f64; 2], f64) {
        let mut positions = self.pressed_pointers.values().copied();
        let first = positions.next().unwrap_or_default();
        let last = positions.next_back().unwrap_or(first);
        (
            [0, 1].map(|axis| first[axis].midpoint(last[axis])),
            (first[0] - last[0]).hypot(first[1] - last[1]).max(1.0),
        )
    }
}
