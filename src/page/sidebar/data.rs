//! Step 1 of the sidebar: the input files, or the settings of the synthetic sample.

use idokoro_engine::setting::Settings;
use idokoro_schema::{InputKind, Labelling};
use leptos::prelude::*;

use super::areas::{AreaSize, CustomAreaSettings};
use super::declared::render_default_control;
use super::external_method::ExternalMethodSettings;
use super::file_slot::FileSlot;
use super::reading::TimeZoneField;
use super::sample::SampleSettings;
use super::shared::SetByRecord;
use crate::page::state::App;

#[component]
pub fn DataStep() -> impl IntoView {
    let app = App::from_context();
    let has = move |kind| app.files.read().contains_key(&kind);
    let uses_custom_areas = move || has(InputKind::Areas) || app.setup.read().distance.is_some();
    let has_bot_settings = move || has(InputKind::Bots) || app.setup.read().labelling != Labelling::default();
    let slots = if app.is_for_posts() {
        view! {
            <FileSlot
                kind=InputKind::Posts
                hint=t!(
                    "Any of user, time, text, and coordinates or an area", "ユーザー・日時・本文・緯度経度またはエリアのいずれか"
                )
            />
            <TimeZoneField />
            <AreaSize />
            <details open=move || has(InputKind::Edges) || has(InputKind::Labels) || uses_custom_areas() || has_bot_settings()>
                <summary>{t!("Follow graph, bots and own areas", "フォロー関係・bot・独自のエリア")}</summary>
                <GraphSlots />
                <LabellingSettings />
                <CustomAreaSettings />
            </details>
        }.into_any()
    } else {
        view! {
            <FileSlot
                kind=InputKind::Posts
                hint=t!(
                    "One dump is enough: its mentions, profiles, words and geotags", "投稿データだけでも実行できます（メンション・プロフィール・本文・位置情報）"
                )
            />
            <TimeZoneField />
            <GraphSlots />
            <AreaSize />
            <details open=move || has(InputKind::Profiles) || uses_custom_areas() || has_bot_settings()>
                <summary>{t!("Profiles, bots and own areas", "プロフィール・bot・独自のエリア")}</summary>
                <FileSlot
                    kind=InputKind::Profiles
                    hint=t!("An id, a location and perhaps a description", "ID・場所・自己紹介（任意）")
                />
                <Show when=move || has(InputKind::Posts) || has_bot_settings() || app.record.read().is_some()>
                    <LabellingSettings />
                </Show>
                <CustomAreaSettings />
            </details>
        }.into_any()
    };
    view! {
        {slots}
        <ExternalMethodSettings />
        <Show when=move || app.files.read().is_empty()>
            <SetByRecord>
                <SampleSettings />
            </SetByRecord>
        </Show>
    }
}

#[component]
fn GraphSlots() -> impl IntoView {
    view! {
        <FileSlot
            kind=InputKind::Edges
            hint=t!(
                "Who follows whom: two ids on each row", "誰が誰をフォローしているか（1行にID二つ）"
            )
        />
        <FileSlot
            kind=InputKind::Labels
            hint=t!(
                "An id, and a code, name or coordinates", "IDと、エリアのコード・名称・緯度経度"
            )
        />
    }
}

/// The rules for excluding bots and for deriving labels from posts.
#[component]
fn LabellingSettings() -> impl IntoView {
    let app = App::from_context();
    let rules = move || {
        Labelling::ALL
            .iter()
            .filter(|rule| rule.metadata.applies_to(app.tab.to_task()))
            .map(|rule| render_default_control(rule, app.setup, |setup| &mut setup.labelling))
            .collect_view()
    };
    view! {
        <SetByRecord>{rules()}</SetByRecord>
        <FileSlot
            kind=InputKind::Bots
            hint=t!("Users whose posts are dropped", "投稿を除外するユーザー")
        />
    }
}
