//! The download buttons for complete results, and their privacy options.

use idokoro_analysis::{MinCount, Suppression};
use idokoro_protocol::{Export, Scope};
use idokoro_report::Localize;
use idokoro_schema::{ExportTable, SheetFormat};
use leptos::context::Provider;
use leptos::prelude::*;
use leptos::task::spawn_local;
use strum::VariantArray;

use crate::page::controls::Checkbox;
use crate::page::field::NumberField;
use crate::page::state::{App, Site};

#[component]
pub fn ExportPanel() -> impl IntoView {
    let app = App::from_context();
    move || {
        let displayed = app.displayed.get()?;
        let row_id = displayed.get_selected_row()?;
        let report = Export::Report(row_id);
        let labels = displayed.run.import.tied_homes.map(|_| {
            view! {
                <SheetExport
                    label=t!("Labels made from the posts", "投稿から作成したラベル")
                    stem="labels"
                    export=|format| Export::Sheet(ExportTable::Labels, format)
                />
            }
        });
        Some(view! {
            <div class="exhibits">
                <section class="card exports">
                    <h3>{t!("Download", "書き出し")}</h3>
                    {render_export_row(
                        t!(
                            "Report, with methods and citations", "レポート（方法の記述と参考文献つき）"
                        ),
                        "report",
                        vec![("html".into(), report)],
                    )}
                    <RecordExport />
                    <SheetExport
                        label=t!("Metrics, with intervals", "指標（信頼区間つき）")
                        stem="metrics"
                        export=|format| Export::Sheet(ExportTable::Metrics, format)
                    />
                    <Show when=move || !app.is_for_posts()>
                        <SheetExport
                            label=t!("Significance tests", "有意差検定")
                            stem="tests"
                            export=|format| Export::Sheet(ExportTable::Comparisons, format)
                        />
                    </Show>
                    <AreaExport
                        label=t!(
                            "Counts by area, for the chosen row", "エリア別の集計（選択中の行）"
                        )
                        stem="areas"
                        scope=Scope::Tested(row_id)
                    />
                    <SheetExport
                        label=t!("The estimate of every test", "評価対象すべての推定")
                        stem="estimates"
                        export=|format| Export::Sheet(ExportTable::Outcomes, format)
                    />
                    <SheetExport
                        label=t!("The splits, to train your own method on", "学習用・評価用の分割（独自の手法の学習用）")
                        stem="splits"
                        export=|format| Export::Sheet(ExportTable::Splits, format)
                    />
                    {labels}
                </section>
                <section class="card exports">
                    <PrivacyOptions />
                </section>
            </div>
        })
    }
}

#[component]
pub fn PrivacyOptions() -> impl IntoView {
    let site = Site::from_context();
    view! {
        <h3>{t!("Privacy of downloads", "書き出し時のプライバシー")}</h3>
        <Provider value=site.disclosure_errors>
            <NumberField
                label=t!("Hide counts of fewer users than", "エリア別でこの人数未満を隠す")
                value=move || site.disclosure.get().min_count.0
                on_change=move |min_count| site.disclosure.write().min_count = MinCount(min_count)
            />
        </Provider>
        <p class="note">
            {t!(
                "Saved tables, maps and the report hide these counts, and round the others to a multiple of 5. Enter 0 for exact figures. The screen shows every count.", "保存する表・地図・レポートでは、この人数未満の値を隠し、それ以外を5の倍数に丸めます。正確な値を保存するには0を入力してください。画面にはすべての値を表示します。"
            )}
        </p>
        <Checkbox
            label=t!("Replace ids with pseudonyms", "IDを仮名に置き換える")
            value=move || site.disclosure.get().pseudonyms
            on_change=move |is_on| site.disclosure.write().pseudonyms = is_on
        />
        <p class="note">
            {t!(
                "Random numbers in the lists of users and posts, the same in every download until you clear the data or reload the page. Someone who holds the same graph may still recognise users.", "ユーザー別・投稿別の一覧でIDを乱数に置き換えます。データの消去かページの再読み込みまで、どの書き出しでも同じ番号が使われます。同じグラフを持つ人には個人を特定される可能性が残ります。"
            )}
        </p>
    }
}

pub fn list_sheet_exports(export: impl Fn(SheetFormat) -> Export) -> Vec<(String, Export)> {
    SheetFormat::VARIANTS.iter().map(|&format| (format.to_string(), export(format))).collect()
}

#[component]
pub fn SheetExport(
    label: Signal<String>,
    stem: &'static str,
    export: fn(SheetFormat) -> Export,
) -> impl IntoView {
    render_export_row(label, stem, list_sheet_exports(export))
}

#[component]
pub fn AreaExport(label: Signal<String>, stem: &'static str, scope: Scope) -> impl IntoView {
    let mut choices = list_sheet_exports(|format| Export::Areas(scope, Some(format)));
    choices.push(("geojson".into(), Export::Areas(scope, None)));
    render_export_row(label, stem, choices)
}

#[component]
pub fn RecordExport() -> impl IntoView {
    let label = t!(
        "Run record: settings and file hashes, no data",
        "実行記録（設定とファイルのハッシュ。データは含みません）"
    );
    render_export_row(label, "record", vec![("json".into(), Export::Record)])
}

/// Renders a download button for each extension and export in `choices`. Each file is named `stem.extension`.
pub fn render_export_row(label: Signal<String>, stem: &str, choices: Vec<(String, Export)>) -> AnyView {
    let app = App::from_context();
    let suppression = RwSignal::new(None::<Suppression>);
    // The warning describes the last download, so it is cleared when the settings or the result change.
    Effect::new(move || {
        let _ = (app.site.disclosure.read(), app.map_options.read(), app.displayed.read());
        suppression.set(None);
    });
    let download = move |export: Export, file_name: &str| {
        app.download_export(export, file_name.to_owned());
        if matches!(export, Export::Areas(..) | Export::Periods(..) | Export::Flows(_)) {
            let reply = app.measure_suppression(export);
            spawn_local(async move { _ = suppression.try_set(reply.await) });
        }
    };
    let warning = move || {
        let text = Some(suppression.get()?.localize(app.lang.get())).filter(|text| !text.is_empty())?;
        Some(view! { <p class="notice warning" role="status" data-testid="suppression">{text}</p> })
    };
    let button = |(extension, export): (String, Export)| {
        let file_name = format!("{stem}.{extension}");
        let test_id = file_name.clone();
        view! {
            <button
                type="button"
                class="link"
                data-testid=test_id
                disabled=move || app.is_busy() || app.site.disclosure_errors.has_errors()
                on:click=move |_| download(export, &file_name)
            >
                {extension}
            </button>
        }
    };
    view! {
        <p class="export">
            <span>{label}</span>
            <span class="downloads">{choices.into_iter().map(button).collect_view()}</span>
        </p>
        {warning}
    }
    .into_any()
}
