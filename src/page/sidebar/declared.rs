//! The default control for a setting that `settings!` declares.

use idokoro_engine::setting::{NONE, Setting, SettingValue, ValueKind, parse_free_form_list};
use leptos::prelude::*;

use crate::page::controls::{Checkbox, Select};
use crate::page::field::TextField;
use crate::page::state::App;

pub fn create_label<S>(setting: &'static Setting<S>) -> Signal<String> {
    Signal::derive(App::from_context().localize_reactively(setting.metadata.label))
}

/// Renders a control for the value type of `setting`. `get_owner` returns the struct in `state` that holds it.
pub fn render_default_control<A: Clone + Send + Sync + 'static, S>(
    setting: &'static Setting<S>,
    state: RwSignal<A>,
    get_owner: fn(&mut A) -> &mut S,
) -> AnyView {
    let (label, shape) = (create_label(setting), (setting.get_kind)());
    let text = move || (setting.format_value)(get_owner(&mut state.get()));
    let set = move |text: &str| (setting.parse_value)(get_owner(&mut state.write()), text);
    match shape {
        ValueKind::Boolean => {
            let on_change = move |is_on: bool| _ = set(&is_on.to_text());
            view! { <Checkbox label value=move || text() == true.to_text() on_change /> }.into_any()
        }
        ValueKind::OneOf(names) => {
            let options = move || names.iter().map(|name| (name.clone(), name.clone())).collect();
            view! { <Select label options value=text on_change=move |name: String| _ = set(&name) /> }
                .into_any()
        }
        ValueKind::ListOf(item) => {
            // In typed text, `10,100` could be one number or two.
            let on_text = Callback::new(move |input_text: String| match *item {
                ValueKind::Number => set(&parse_free_form_list(&input_text)?.to_text()),
                _ => set(&input_text.split([',', '、', '，']).map(str::trim).collect::<Vec<_>>().join(",")),
            });
            let text = Signal::derive(move || text().replace(',', ", "));
            view! {
                <div class="long">
                    <TextField label text on_text />
                </div>
            }
            .into_any()
        }
        ValueKind::Number | ValueKind::Text => {
            let keyboard = if shape == ValueKind::Number { "decimal" } else { "text" };
            let text = Signal::derive(move || Some(text()).filter(|text| text != NONE).unwrap_or_default());
            view! { <TextField label text on_text=Callback::new(move |input_text: String| set(&input_text)) keyboard /> }.into_any()
        }
    }
}
