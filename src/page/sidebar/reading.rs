//! The controls for how a file is parsed: its sheet, format, encoding, delimiter and time zone.

use idokoro_areas::Lang;
use idokoro_engine::setting::SettingValue;
use idokoro_report::{Control, Localize, tr};
use idokoro_schema::{ColumnRole, Delimiter, Format, InputKind, Preview, ReadOptions, TimeZoneSpec};
use leptos::prelude::*;
use strum::VariantArray;

use super::shared::SetByRecord;
use crate::page::controls::{ControlValue, Select};
use crate::page::field::TextField;
use crate::page::state::App;

const ENCODINGS: [&str; 10] = [
    "UTF-8",
    "Shift_JIS",
    "EUC-JP",
    "ISO-2022-JP",
    "UTF-16LE",
    "UTF-16BE",
    "windows-1252",
    "GBK",
    "Big5",
    "EUC-KR",
];

/// The menus for the format of one file. They are collapsed unless the file has an error or an option is overridden.
#[component]
pub fn FormatControls(kind: InputKind, choice: ReadOptions, preview: Preview) -> impl IntoView {
    let app = App::from_context();
    let Preview { read_as, formats, sheets, problem, .. } = preview;
    // A column choice is valid only for the format that it was made with.
    let choice = ReadOptions { header: None, columns: Default::default(), ..choice };
    let is_open = problem.is_some() || choice != ReadOptions::default();
    let is_text = read_as.as_ref().is_none_or(|read_as| read_as.encoding.is_some());
    let is_delimited = read_as.as_ref().is_none_or(|read_as| read_as.delimiter.is_some());
    let encodings = ENCODINGS.map(String::from).into();
    let menus = Menus { app, kind, choice };

    let sheet = (sheets.len() > 1).then(|| {
        menus.render_menu(Control::Sheet, sheets, |choice| &mut choice.sheet, |name, _| name.clone())
    });
    let format = menus.render_menu(Control::Format, formats, |choice| &mut choice.format, Format::localize);
    let encoding = is_text.then(|| {
        menus.render_menu(Control::Encoding, encodings, |choice| &mut choice.encoding, |name, _| name.clone())
    });
    let delimiter = is_delimited.then(|| {
        menus.render_menu(
            Control::Delimiter,
            Delimiter::VARIANTS.into(),
            |choice| &mut choice.delimiter,
            Delimiter::localize,
        )
    });
    let summary = move || {
        let lang = app.lang.get();
        read_as
            .as_ref()
            .map_or_else(|| tr!(lang, "How to read it", "読み方"), |read_as| read_as.localize(lang))
    };
    view! {
        <details class="reading" open=is_open>
            <summary data-testid=format!("{kind}-read-as")>{summary}</summary>
            <div>{sheet} {format} {encoding} {delimiter}</div>
        </details>
    }
}

/// The field for the input's `time_zone`. It is displayed if the posts have times, or if a zone is set.
#[component]
pub fn TimeZoneField() -> impl IntoView {
    let app = App::from_context();
    let is_shown = move || {
        let files = app.files.read();
        let mut roles =
            files.get(&InputKind::Posts).into_iter().flat_map(|posts| posts.preview.columns.keys());
        roles.any(|role| matches!(role, ColumnRole::Time | ColumnRole::Date))
            || app.setup.read().time_zone.is_some()
    };
    let text = Signal::derive(move || {
        app.setup.read().time_zone.as_ref().map(SettingValue::to_text).unwrap_or_default()
    });
    let on_text = Callback::new(move |input_text: String| {
        Option::<TimeZoneSpec>::parse_text(&input_text)
            .map(|time_zone| app.setup.write().time_zone = time_zone)
    });
    view! {
        <Show when=is_shown>
            <SetByRecord>
                <div class="long">
                    <TextField label=t!("Time zone (empty: automatic)", "タイムゾーン（空欄で自動）") text on_text />
                </div>
            </SetByRecord>
        </Show>
    }
}

struct Menus {
    app: App,
    kind: InputKind,
    choice: ReadOptions,
}

impl Menus {
    /// Renders a menu of `values` for the field that `setting` returns, with `None` for automatic detection.
    fn render_menu<T: ControlValue>(
        &self,
        control: Control,
        mut values: Vec<T>,
        setting: fn(&mut ReadOptions) -> &mut Option<T>,
        localize: fn(&T, Lang) -> String,
    ) -> AnyView {
        let (app, kind, mut choice) = (self.app, self.kind, self.choice.clone());
        let selected = setting(&mut choice).clone();
        // A record may specify a value that is not in the menu.
        values.extend(selected.clone().filter(|selected| !values.contains(selected)));
        let options = move || {
            let lang = app.lang.get();
            let values = values.iter().map(|value| (Some(value.clone()), localize(value, lang)));
            [(None, tr!(lang, "Automatic", "自動"))].into_iter().chain(values).collect()
        };
        let on_change = move |value| {
            let mut choice = choice.clone();
            *setting(&mut choice) = value;
            app.set_column_choice(kind, choice);
        };
        view! { <Select label=Signal::derive(app.localize_reactively(control)) options value=move || selected.clone() on_change /> }
            .into_any()
    }
}
