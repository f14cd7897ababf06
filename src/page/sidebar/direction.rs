//! The controls for the direction of the edges in an edge file.

use idokoro_report::tr;
use leptos::prelude::*;

use super::shared::SetByRecord;
use crate::page::controls::Checkbox;
use crate::page::state::{App, Direction};

/// Describes the edge in `first_row` as a sentence, with controls that reverse the edges or make them undirected.
#[component]
pub fn EdgeDirection(first_row: [String; 2]) -> impl IntoView {
    let app = App::from_context();
    let sentence = move || {
        let (direction, lang, [source, target]) = (app.get_direction(), app.lang.get(), &first_row);
        let (a, b) = if direction.reversed { (target, source) } else { (source, target) };
        if direction.undirected {
            tr!(lang, "{a} and {b} follow each other", "{a} と {b} は相互フォロー")
        } else {
            tr!(lang, "{a} follows {b}", "{a} が {b} をフォロー")
        }
    };
    let switch = move |_| {
        let direction = app.get_direction();
        app.set_direction(Direction { reversed: !direction.reversed, ..direction });
    };
    view! {
        <SetByRecord>
            <p class="direction">
                <span data-testid="direction">{sentence}</span>
                <button type="button" class="link" on:click=switch>
                    {t!("Switch", "向きを反転")}
                </button>
            </p>
            <Checkbox
                label=t!("Undirected: friendships listed once", "無向（友人関係を1回ずつ記録）")
                value=move || app.get_direction().undirected
                on_change=move |undirected| app.set_direction(Direction { undirected, ..app.get_direction() })
            />
        </SetByRecord>
    }
}
