//! The Learn tab. It displays the lessons that the worker computes and localizes.

mod editor;

use idokoro_report::lessons::{Clue, Lesson, LessonPage, LessonSettings, SliderState};
use idokoro_report::{Localize, tr};
use idokoro_view::Tab;
use leptos::context::Provider;
use leptos::prelude::*;
use strum::VariantArray;

use super::controls::{Segmented, Slider, render_checklist};
use super::notices::ErrorNotices;
use super::report_item::ReportItemCard;
use super::state::{App, Site, Tabs};

#[component]
pub fn Learn() -> impl IntoView {
    let site = Site::from_context();
    let lesson = Memo::new(move |_| site.lesson_settings.read().lesson);
    let options = move || {
        let numbered = |&lesson: &Lesson| {
            (lesson, format!("{}. {}", lesson.to_number(), lesson.localize(site.lang.get())))
        };
        Lesson::VARIANTS.iter().map(numbered).collect()
    };
    let on_change = move |lesson| {
        site.lesson_settings
            .update(|settings| *settings = LessonSettings { lesson, sliders: [None; 2], ..settings.clone() })
    };
    view! {
        <Provider value=Tabs::from_context().get_app(Tab::Learn)>
            <main class="reading learn">
                <Show when=move || site.embedded.read().is_none()>
                    <nav class="tabs" aria-label=t!("Lessons", "レッスン")>
                        <Segmented
                            label=t!("Lesson", "レッスン")
                            options
                            value=move || lesson.get()
                            on_change
                        />
                    </nav>
                </Show>
                <ErrorNotices />
                // Keyed, because otherwise the next lesson would reuse these elements, with the answer still
                // expanded.
                <For each=move || [lesson.get()] key=|lesson| lesson.to_number() let:lesson>
                    <LessonView lesson />
                </For>
            </main>
        </Provider>
    }
}

/// One lesson. The diagram set as `inner_html` comes from `maud`, and contains no user input.
#[component]
fn LessonView(lesson: Lesson) -> impl IntoView {
    let (app, page) = (App::from_context(), RwSignal::new(None::<LessonPage>));
    let settings = app.site.lesson_settings;
    let load = move || app.load_lesson(settings.get_untracked(), page);
    Effect::new(move || {
        app.lang.track();
        if settings.read().lesson == lesson {
            load();
        }
    });
    let has_failed = move || !app.is_busy() && (page.read().is_none() || !app.errors.read().is_empty());
    let clues = move || {
        let selected = move || settings.read().clues.clone();
        render_checklist(Clue::VARIANTS, Clue::localize, selected, move |clues| {
            settings.write().clues = clues
        })
    };
    let text = move |get_field: fn(&LessonPage) -> &String| {
        move || page.read().as_ref().map(|page| get_field(page).clone())
    };
    let diagram = Memo::new(move |_| page.read().as_ref()?.diagram.clone());
    let items = move || {
        Some(page.get()?.items.into_iter().map(|item| view! { <ReportItemCard item /> }).collect_view())
    };
    let finding = move || {
        let format_progress = || {
            app.progress.get().map_or_else(|| "…".into(), |progress| progress.stage.localize(app.lang.get()))
        };
        text(|page| &page.finding)().unwrap_or_else(format_progress)
    };
    let title = move || {
        let (number, title) = (lesson.to_number(), lesson.localize(app.lang.get()));
        tr!(app.lang.get(), "Lesson {number}: {title}", "レッスン{number}：{title}")
    };
    view! {
        <article
            class="card lesson"
            data-testid="lesson"
            aria-busy=move || app.is_busy().to_string()
        >
            <h2>{title}</h2>
            <p>{text(|page| &page.introduction)}</p>
            <div class="bench">
                <div class="dials">
                    {[0, 1].map(|index| view! { <LessonSlider index page /> })}
                    {(lesson == Lesson::Estimators).then(|| view! { <editor::Editor /> })}
                    {(lesson == Lesson::Clues).then(clues)}
                    <p class="finding" class:absent=has_failed role="status" data-testid="finding">
                        {finding}
                    </p>
                    <Show when=has_failed>
                        <button type="button" class="secondary" on:click=move |_| load()>
                            {t!("Try again", "再試行")}
                        </button>
                    </Show>
                </div>
                <Show when=move || diagram.read().is_some()>
                    <div class="chart" inner_html=move || diagram.get()></div>
                </Show>
            </div>
        </article>
        <div class="exhibits">{items}</div>
        <section class="card lesson" class:absent=move || page.read().is_none()>
            <h3>{t!("Exercise", "練習問題")}</h3>
            <p>{text(|page| &page.exercise)}</p>
            <details class="answer">
                <summary>{t!("Answer", "解答")}</summary>
                <p>{text(|page| &page.answer)}</p>
            </details>
        </section>
    }
}

/// The lesson's slider number `index`. It updates immediately, and is not rebuilt when the worker replies.
#[component]
fn LessonSlider(index: usize, page: RwSignal<Option<LessonPage>>) -> impl IntoView {
    let settings = Site::from_context().lesson_settings;
    let slider = Memo::new(move |_| page.read().as_ref()?.sliders.get(index).cloned());
    let last = Memo::new(move |_| slider.read().as_ref().map(|slider| slider.labels.len() - 1));
    let position = move || {
        settings.read().sliders[index]
            .or(slider.get().map(|slider| slider.position))
            .min(last.get())
            .unwrap_or(0)
    };
    let label = move || {
        slider
            .get()
            .map(|SliderState { name, labels, .. }| format!("{name}: {}", labels[position()]))
            .unwrap_or_default()
    };
    let on_change = move |position| settings.write().sliders[index] = Some(position);
    move || {
        last.get().map(|last| view! { <Slider label=Signal::derive(label) last value=Signal::derive(position) on_change /> })
    }
}
