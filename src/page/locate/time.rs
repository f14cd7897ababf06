//! The time slider and the playback button of a prediction's map.

use gloo_timers::callback::Interval;
use idokoro_analysis::Period;
use idokoro_report::items::MapSubject;
use idokoro_report::{Localize, tr};
use leptos::prelude::*;

use crate::page::controls::Segmented;
use crate::page::state::{App, PredictionViewResource};

const PLAYBACK_INTERVAL_MS: u32 = 700;

#[component]
pub fn TimeBar() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::from_context());
    let periods = Memo::new(move |_| {
        let map_periods = view_resource.with_view(|prediction_view| {
            (prediction_view.subject != MapSubject::Visitors).then(|| prediction_view.periods.clone())
        });
        map_periods.flatten().unwrap_or_default()
    });
    // Position 0 is all time, and position `n` is the period at index `n - 1`.
    let position =
        move || periods.read().partition_point(|&(start, _)| Some(start) <= app.map_options.read().time);
    let set_position = move |position: usize| {
        let start = position.checked_sub(1).and_then(|index| Some(periods.read_untracked().get(index)?.0));
        app.map_options.write().time = start;
    };
    let name = move || match position().checked_sub(1) {
        Some(index) => periods.read()[index].1.clone(),
        None => tr!(app.lang.get(), "All time", "全期間"),
    };

    let is_playing = app.is_playing;
    on_cleanup(move || is_playing.set(false));
    let is_at_end = move || untrack(|| position() >= periods.read().len());
    let step = move || if is_at_end() { is_playing.set(false) } else { set_position(untrack(position) + 1) };
    // Dropping the timer stops it, so playback ends when the view is disposed.
    let timer = StoredValue::new_local(None);
    Effect::new(move || {
        timer.set_value(is_playing.get().then(|| Interval::new(PLAYBACK_INTERVAL_MS, step)));
    });
    let toggle = move |_| {
        if !is_playing.get_untracked() {
            set_position(if is_at_end() { 1 } else { untrack(position) + 1 });
        }
        is_playing.update(bool::toggle);
    };
    let action = move || match is_playing.get() {
        true => tr!(app.lang.get(), "Pause", "一時停止"),
        false => tr!(app.lang.get(), "Play", "再生"),
    };
    let lengths = move || {
        let lengths: Vec<Period> = view_resource
            .with_view(|prediction_view| prediction_view.period_lengths.clone())
            .unwrap_or_default();
        lengths.into_iter().map(|by| (Some(by), by.localize(app.lang.get()))).collect()
    };

    view! {
        <Show when=move || !periods.read().is_empty()>
            <div class="time-bar">
                <button type="button" class="secondary" data-testid="play" on:click=toggle>
                    {action}
                </button>
                <input
                    type="range"
                    data-testid="time"
                    aria-label=t!("Time", "時間")
                    aria-valuetext=name
                    max=move || periods.read().len()
                    prop:value=position
                    on:input:target=move |event| {
                        is_playing.set(false);
                        set_position(event.target().value_as_number() as usize);
                    }
                />
                <strong>{name}</strong>
                <Segmented
                    label=t!("Step", "刻み")
                    options=lengths
                    value=move || view_resource.with_view(|prediction_view| prediction_view.period_length).flatten()
                    on_change=move |by| app.map_options.write().period_length = by
                />
            </div>
        </Show>
    }
}
