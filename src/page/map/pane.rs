//! A map pane: one layer on one canvas, with its title, legend, scale bar and tooltip.

use idokoro_areas::AreaId;
use idokoro_report::items::format_area_name;
use idokoro_report::map::{AreaScoped, Class, Layer};
use idokoro_report::number::format_significant;
use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};
use leptos::html::{Canvas, Div};
use leptos::prelude::*;

use super::gestures::Gesture;
use crate::page::download::get_2d_context;
use crate::page::size::observe_size;
use crate::page::state::App;
use crate::page::viewer::Viewer;
use crate::page::viewer::painter::Frame;

fn get_pointer_position(event: &MouseEvent) -> [f64; 2] {
    [event.offset_x(), event.offset_y()].map(f64::from)
}

#[component]
pub fn Pane(
    viewer: Viewer,
    layer: Memo<Option<AreaScoped<Layer>>>,
    on_pick: Option<Callback<Option<AreaId>>>,
) -> impl IntoView {
    let (app, Viewer { camera, painter, hovered, .. }) = (App::from_context(), viewer);
    let (frame, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    let (size, gesture) = (observe_size(frame), StoredValue::new(Gesture::default()));
    Effect::new(move || viewer.pane_size.set(size.get()));
    Effect::new(move |_| {
        let (canvas, size, pixel_ratio) = (canvas.get()?, size.get(), window().device_pixel_ratio());
        let [width, height] = size.map(|pixels| (pixels * pixel_ratio).round() as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let (painter, layer) = (painter.get()?, layer.read());
        let layer = layer.as_ref().filter(|_| width > 0 && height > 0)?;
        let frame = Frame { context: &get_2d_context(&canvas).ok()?, camera: camera.get(), size };
        painter.paint_layer(&frame, pixel_ratio, layer, app.lang.get()).ok()
    });

    let area_at = move |pixel| {
        let context = get_2d_context(&canvas.get_untracked()?).ok()?;
        painter.get_untracked()?.find_area_at(
            &Frame { context: &context, camera: camera.get_untracked(), size: size.get_untracked() },
            layer.read_untracked().as_ref()?,
            pixel,
        )
    };
    let on_press = move |event: PointerEvent| {
        canvas.get_untracked().map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        gesture.write_value().handle_press(event.pointer_id(), get_pointer_position(&event));
    };
    let on_move = move |event: PointerEvent| {
        let dragged = gesture.write_value().handle_move(
            event.pointer_id(),
            get_pointer_position(&event),
            camera.get_untracked(),
            size.get_untracked(),
        );
        match dragged {
            Some(moved) => camera.set(moved),
            None => hovered.set(area_at(get_pointer_position(&event))),
        }
    };
    let on_release = move |event: PointerEvent| {
        if gesture.write_value().handle_release(event.pointer_id()) {
            let area = area_at(get_pointer_position(&event));
            hovered.set(area);
            on_pick.inspect(|on_pick| on_pick.run(area));
        }
    };
    let on_wheel = move |event: WheelEvent| {
        let pixels =
            event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        // Scrolling down scrolls the page unless the map is zoomed in.
        if pixels < 0.0 || camera.get_untracked().is_zoomed() {
            event.prevent_default();
            camera.update(|camera| {
                *camera = camera.pan_and_zoom(
                    get_pointer_position(&event),
                    get_pointer_position(&event),
                    (-pixels / 400.0).exp(),
                    size.get_untracked(),
                )
            });
        }
    };
    let on_key = move |event: KeyboardEvent| {
        const PAN_STEP_PX: f64 = 60.0;
        let ([dx, dy], factor) = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" => ([PAN_STEP_PX, 0.0], 1.0),
            "ArrowRight" => ([-PAN_STEP_PX, 0.0], 1.0),
            "ArrowUp" => ([0.0, PAN_STEP_PX], 1.0),
            "ArrowDown" => ([0.0, -PAN_STEP_PX], 1.0),
            "+" | "=" => ([0.0; 2], 1.5),
            "-" => ([0.0; 2], 1.0 / 1.5),
            _ => return,
        };
        event.prevent_default();
        camera.update(|camera| {
            *camera = camera.pan_and_zoom([0.0; 2], [dx, dy], 1.0, size.get_untracked()).zoom_by(factor)
        });
    };

    let title = move || layer.read().as_ref().map(|layer| layer.title.clone());
    let swatch = |Class { colour, label }| {
        view! {
            <li>
                <i style:background-color=colour></i>
                {label}
            </li>
        }
    };
    view! {
        <div class="pane">
            <h3>{title}</h3>
            <div class="ground" node_ref=frame>
                <canvas
                    node_ref=canvas
                    tabindex="0"
                    role="img"
                    aria-label=title
                    class:zoomed=move || camera.get().is_zoomed()
                    on:pointerdown=on_press
                    on:pointermove=on_move
                    on:pointerup=on_release
                    on:pointercancel=move |event| _ = gesture.write_value().handle_release(event.pointer_id())
                    on:pointerleave=move |event| {
                        if event.pointer_type() == "mouse" {
                            hovered.set(None)
                        }
                    }
                    on:wheel=on_wheel
                    on:keydown=on_key
                ></canvas>
                <HoverOverlay viewer layer size />
                <ScaleBar viewer size />
            </div>
            <ul class="legend">
                {move || {
                    layer.read().iter().flat_map(|layer| layer.classes.clone()).map(swatch).collect_view()
                }}
            </ul>
        </div>
    }
}

/// The outline and tooltip of the hovered area. It is an overlay, so that hovering does not repaint the canvas.
#[component]
fn HoverOverlay(
    viewer: Viewer,
    layer: Memo<Option<AreaScoped<Layer>>>,
    size: Memo<[f64; 2]>,
) -> impl IntoView {
    let (app, hovered) = (App::from_context(), Memo::new(move |_| viewer.hovered.get()));
    move || {
        let (area, basemap, camera, size) =
            (hovered.get()?, viewer.basemap.get()?, viewer.camera.get(), size.get());
        let size = Some(size).filter(|size| size[0] > 0.0)?;
        let (view, centre) =
            (camera.compute_visible_bounds(size), *basemap.geometry.centres.get(area.index())?);
        let [x, y] = camera.project_point(centre, size);
        let outline =
            basemap.geometry.areas.get(area.index()).map(|outline| outline.get_path(true).to_owned());
        let value = basemap.geometry.bind_layer(layer.read().as_ref()?)?.values.get(area.index())?.clone();
        Some(view! {
            <svg
                viewBox=format!("{} {} {} {}", view.left, view.top, view.width(), view.height())
                aria-hidden="true"
            >
                <path d=outline />
            </svg>
            <p
                class="tooltip"
                style:left=format!("{}px", x.min(size[0] - 90.0).max(90.0))
                style:top=format!("{}px", y.min(size[1]).max(50.0))
            >
                {format_area_name(&basemap.areas, area, app.lang.get())}
                " "
                <strong>{value}</strong>
            </p>
        })
    }
}

#[component]
fn ScaleBar(viewer: Viewer, size: Memo<[f64; 2]>) -> impl IntoView {
    move || {
        let (camera, size) = (viewer.camera.get(), Some(size.get()).filter(|size| size[0] > 0.0)?);
        let (km, units) =
            viewer.painter.get()?.geometry.compute_scale_bar(camera.compute_visible_bounds(size));
        Some(view! {
            <p class="scale" style:width=format!("{}px", units * camera.compute_pixels_per_unit(size))>
                {format_significant(km)}
                " km"
            </p>
        })
    }
}
