//! Labelled form controls.

use idokoro_areas::Lang;
use idokoro_report::number::format_percent;
use idokoro_report::{Localize, tr};
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use super::state::Site;

/// A value that a control can hold.
pub trait ControlValue: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> ControlValue for T {}

#[component]
pub fn Checkbox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<bool>,
    #[prop(into)] on_change: Callback<(bool,)>,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=value
                on:change:target=move |event| on_change.run((event.target().checked(),))
            />
            <span class:unseen=hide_label>{label}</span>
        </label>
    }
}

/// A slider from 0 to `last`, inclusive. `label` should state the current value.
#[component]
pub fn Slider(
    label: Signal<String>,
    last: usize,
    value: Signal<usize>,
    on_change: impl Fn(usize) + 'static,
) -> impl IntoView {
    view! {
        <label class="slider">
            <span>{label}</span>
            <input
                type="range"
                max=last
                prop:value=value
                aria-valuetext=label
                on:input:target=move |event| on_change(event.target().value_as_number() as usize)
            />
        </label>
    }
}

/// A slider for the minimum confidence of a prediction, in steps of 1%.
#[component]
pub fn ConfidenceSlider(
    #[prop(into)] probability: Signal<f64>,
    on_change: impl Fn(f64) + 'static,
) -> impl IntoView {
    let lang = Site::from_context().lang;
    let label = move || {
        let percent = format_percent(probability.get());
        tr!(lang.get(), "Answer only when {percent} sure", "確信度{percent}以上の場合だけ回答")
    };
    view! {
        <Slider
            label=Signal::derive(label)
            last=100
            value=Signal::derive(move || (100.0 * probability.get()).round() as usize)
            on_change=move |percent| on_change(percent as f64 / 100.0)
        />
    }
}

/// Renders a checkbox for each of `items`, with its `hint` as a tooltip. `set` receives the selection in the order of
/// `items`.
pub fn render_checklist<T>(
    items: &'static [T],
    hint: fn(&T, Lang) -> String,
    selected: impl Fn() -> Vec<T> + Copy + Send + Sync + 'static,
    set: impl Fn(Vec<T>) + Copy + Send + Sync + 'static,
) -> impl IntoView
where
    T: Localize + Copy + PartialEq + Send + Sync,
{
    let lang = Site::from_context().lang;
    let render_checkbox = move |&item: &T| {
        let on_change = move |is_on: bool| {
            let is_selected = |other: &T| if *other == item { is_on } else { selected().contains(other) };
            set(items.iter().copied().filter(is_selected).collect())
        };
        view! { <Checkbox label=move || item.localize(lang.get()) value=move || selected().contains(&item) on_change attr:title=move || hint(&item, lang.get()) /> }
    };
    view! { <div class="checklist">{items.iter().map(render_checkbox).collect_view()}</div> }
}

/// The options of a control, reduced to labels and indices so that the markup is not generic and is compiled once.
#[derive(Clone, Copy)]
struct Options {
    labels: Memo<Vec<String>>,
    selected: Signal<Option<usize>>,
    on_select: Callback<usize>,
}

impl Options {
    fn new<T: ControlValue>(
        options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
        value: impl Fn() -> T + Send + Sync + 'static,
        on_change: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        let options = Signal::derive(options);
        Self {
            labels: Memo::new(move |_| options.get().into_iter().map(|(_, label)| label).collect()),
            selected: Signal::derive(move || {
                options.get().into_iter().position(|(option, _)| option == value())
            }),
            on_select: Callback::new(move |index| {
                if let Some((option, _)) = options.get_untracked().into_iter().nth(index) {
                    on_change(option);
                }
            }),
        }
    }

    fn render_select(self, label: Signal<String>, hide_label: bool) -> AnyView {
        let option = move |(index, text)| {
            let is_selected = move || self.selected.get() == Some(index);
            view! { <option prop:selected=is_selected>{text}</option> }
        };
        view! {
            <div class="field">
                <span class:unseen=hide_label aria-hidden="true">{label}</span>
                <select aria-label=label on:change:target=move |event| {
                    self.on_select.run(event.target().selected_index() as usize)
                }>{move || self.labels.get().into_iter().enumerate().map(option).collect_view()}</select>
            </div>
        }
        .into_any()
    }

    fn render_buttons(self, label: Signal<String>) -> AnyView {
        let button = move |(index, text)| {
            let is_pressed = move || (self.selected.get() == Some(index)).to_string();
            view! {
                <button type="button" aria-pressed=is_pressed on:click=move |_| self.on_select.run(index)>
                    {text}
                </button>
            }
        };
        view! {
            <div class="segmented" role="group" aria-label=label>
                {move || self.labels.get().into_iter().enumerate().map(button).collect_view()}
            </div>
        }
        .into_any()
    }
}

#[component]
pub fn Select<T: ControlValue>(
    label: Signal<String>,
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    value: impl Fn() -> T + Send + Sync + 'static,
    on_change: impl Fn(T) + Send + Sync + 'static,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    Options::new(options, value, on_change).render_select(label, hide_label)
}

/// A row of toggle buttons, of which the one for `value` is pressed.
#[component]
pub fn Segmented<T: ControlValue>(
    label: Signal<String>,
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    value: impl Fn() -> T + Send + Sync + 'static,
    on_change: impl Fn(T) + Send + Sync + 'static,
) -> impl IntoView {
    Options::new(options, value, on_change).render_buttons(label)
}

/// A link that opens the file picker for one file.
#[component]
pub fn FilePicker(label: Signal<String>, test_id: String, on_pick: impl Fn(File) + 'static) -> impl IntoView {
    view! { <FileInput label test_id is_multiple=false on_pick=move |files| files.into_iter().for_each(&on_pick) /> }
}

/// A link that opens the file picker. `on_pick` receives all the files of one selection.
#[component]
pub fn FileInput(
    label: Signal<String>,
    test_id: String,
    is_multiple: bool,
    on_pick: impl Fn(Vec<File>) + 'static,
) -> impl IntoView {
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(files) = input.files() {
            on_pick((0..files.length()).filter_map(|index| files.get(index)).collect());
        }
        // Otherwise selecting the same file again, after editing it, fires no change event.
        input.set_value("");
    };
    view! {
        <label class="link picker">
            <input class="unseen" type="file" multiple=is_multiple data-testid=test_id on:change=on_change />
            {label}
        </label>
    }
}

/// Renders the header cell of a table column. `is_number` gives it the alignment of numbers.
pub fn render_heading(text: String, is_number: bool) -> impl IntoView {
    view! { <th scope="col" class:number=is_number>{text}</th> }
}
