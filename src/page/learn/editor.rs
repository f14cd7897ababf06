//! The editor for the ten-user network of the first lesson.

use idokoro_report::lessons::{LessonSettings, ToyNetwork};
use leptos::prelude::*;

use crate::page::controls::{Checkbox, Select};
use crate::page::state::Site;

/// The controls for the toy network. They display only the links of the user being estimated, so every link can be
/// edited by selecting each user in turn.
#[component]
pub fn Editor() -> impl IntoView {
    let settings = Site::from_context().lesson_settings;
    let subject = Memo::new(move |_| settings.read().network.subject);
    let row = move |user: usize| {
        let link = move |label, [from, to]: [usize; 2]| {
            view! {
                <td>
                    <Checkbox
                        label
                        hide_label=true
                        value=move || settings.read().network.follows[from][to]
                        on_change=move |follows| settings.write().network.follows[from][to] = follows
                    />
                </td>
            }
        };
        let own = subject.get();
        view! {
            <tr>
                <th scope="row">{user}</th>
                <td>
                    <Select
                        label=t!("Home of user {user}", "ユーザー{user}の居住地")
                        hide_label=true
                        options=|| ToyNetwork::TOWNS.into_iter().map(String::from).enumerate().collect()
                        value=move || settings.read().network.homes[user]
                        on_change=move |home| settings.write().network.homes[user] = home
                    />
                </td>
                {link(t!("{own} follows {user}", "{own}が{user}をフォロー"), [own, user])}
                {link(t!("{user} follows {own}", "{user}が{own}をフォロー"), [user, own])}
            </tr>
        }
    };
    let reset_settings = |current: &LessonSettings| LessonSettings {
        sliders: [None; 2],
        network: ToyNetwork::default(),
        ..current.clone()
    };
    view! {
        <Select
            label=t!("User to estimate", "推定するユーザー")
            options=|| (0..ToyNetwork::USER_COUNT).map(|user| (user, user.to_string())).collect()
            value=move || subject.get()
            on_change=move |user| settings.write().network.subject = user
        />
        <table class="data editor">
            <thead>
                <tr>
                    <th scope="col">{t!("User", "ユーザー")}</th>
                    <th scope="col">{t!("Home", "居住地")}</th>
                    <th scope="col">{t!("Followee", "フォロー先")}</th>
                    <th scope="col">{t!("Follower", "フォロワー")}</th>
                </tr>
            </thead>
            <tbody>
                {move || (0..ToyNetwork::USER_COUNT).filter(|&user| user != subject.get()).map(row).collect_view()}
            </tbody>
        </table>
        <button
            type="button"
            class="link"
            disabled=move || settings.with(|now| *now == reset_settings(now))
            on:click=move |_| settings.update(|now| *now = reset_settings(now))
        >
            {t!("Back to the start", "最初の状態に戻す")}
        </button>
    }
}
