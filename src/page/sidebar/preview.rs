//! The preview of a file's first rows, with controls for the role of each column.

use idokoro_report::{Localize, tr};
use idokoro_schema::{ColumnRole, Format, InputKind, Preview, ReadOptions};
use leptos::prelude::*;

use super::direction::EdgeDirection;
use super::reading::FormatControls;
use crate::page::controls::{Checkbox, Select};
use crate::page::state::App;

#[component]
pub fn FilePreview(kind: InputKind, name: String, choice: ReadOptions, preview: Preview) -> impl IntoView {
    let (app, has_header) = (App::from_context(), preview.names.is_some());
    let (columns, choice) = (StoredValue::new(preview.columns.clone()), StoredValue::new(choice));
    let set_choice = move |choice| app.set_column_choice(kind, choice);

    let role_picker = move |column: usize| {
        let options = move || {
            let roles = kind
                .get_main_roles()
                .iter()
                .chain(kind.get_auxiliary_roles())
                .map(|&role| (Some(role), role.localize(app.lang.get())));
            [(None, tr!(app.lang.get(), "(unused)", "（使わない）"))].into_iter().chain(roles).collect()
        };
        let role = columns.read_value().iter().find(|&(_, &index)| index == column).map(|(&role, _)| role);
        let on_change = move |role: Option<ColumnRole>| {
            let kept = columns.get_value().into_iter().filter(|&(_, index)| index != column);
            let columns = kept
                .chain(role.map(|role| (role, column)))
                .map(|(role, index)| (role, (index + 1).to_string()));
            set_choice(ReadOptions {
                header: Some(has_header),
                columns: columns.collect(),
                ..choice.get_value()
            });
        };
        let number = column + 1;
        view! {
            <td>
                <Select
                    label=t!("Column {number}", "{number}列目")
                    hide_label=true
                    options
                    value=move || role
                    on_change
                />
            </td>
        }
    };
    let render_row = |cells: &Vec<String>, is_header: bool| {
        view! {
            <tr class:header=is_header>
                {cells.iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view()}
            </tr>
        }
    };
    let table = preview.rows.first().or(preview.names.as_ref()).map(|first| {
        view! {
            <div class="scroll preview" tabindex="0">
                <table>
                    <tr>{(0..first.len()).map(role_picker).collect_view()}</tr>
                    {preview.names.as_ref().map(|names| render_row(names, true))}
                    {preview.rows.iter().take(3).map(|row| render_row(row, false)).collect_view()}
                </table>
            </div>
        }
    });
    let is_plain_table = preview.read_as.as_ref().is_some_and(|read_as| read_as.format == Format::Table);
    let header_switch = is_plain_table.then(|| {
        let on_change = move |header| set_choice(ReadOptions { header: Some(header), ..choice.get_value() });
        view! { <Checkbox label=t!("Has a header row", "見出し行あり") value=has_header on_change /> }
    });
    let get_first_cell = |role| preview.rows.first()?.get(*preview.columns.get(&role)?).cloned();
    let direction = get_first_cell(ColumnRole::Source)
        .zip(get_first_cell(ColumnRole::Target))
        .map(|ends| view! { <EdgeDirection first_row=ends.into() /> });
    let problem = preview.problem.clone();

    view! {
        <p class="file">
            <strong>{name}</strong>
            <button type="button" class="link" on:click=move |_| app.remove_file(kind)>
                {t!("Remove", "外す")}
            </button>
        </p>
        <FormatControls kind choice=choice.get_value() preview=preview.clone() />
        {table}
        {problem
            .map(|problem| {
                view! {
                    <p class="notice error" role="alert">
                        {move || problem.localize(app.lang.get())}
                    </p>
                }
            })}
        {header_switch}
        {direction}
    }
}
