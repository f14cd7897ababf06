//! Opens selected and dropped files, which may belong to a tab other than the current one.

use std::sync::Arc;

use idokoro_engine::{Goal, Task};
use idokoro_protocol::{Inspection, InspectionTarget, WorkerError};
use idokoro_schema::{DroppedFile, InputKind, Placement, Record, Slot, plan_placements};
use idokoro_view::Tab;
use itertools::Itertools;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::app::App;
use super::inputs::Direction;
use super::tabs::Tabs;

/// A dropped file that is not loaded until the user chooses one of `slots` in `app`.
#[derive(Clone)]
pub struct SlotQuestion {
    pub app: App,
    pub file: File,
    pub slots: Vec<Slot>,
}

/// What happens if a file's slot is already filled.
#[derive(Clone, Copy, PartialEq)]
pub enum Overwrite {
    Always,
    Ask,
}

impl Tabs {
    /// Opens `file`, which the user assigned to `slot` of `app`.
    pub fn open_file(self, app: App, slot: Slot, file: File, overwrite: Overwrite) {
        app.clear_stale_errors();
        spawn_local(self.load_file(app, slot, file, overwrite));
    }

    /// Detects the kind of each of `files`, which were dropped together, and loads each into its slot.
    pub fn open_dropped_files(self, files: Vec<File>) {
        let app = self.activate_task_tab();
        app.clear_stale_errors();
        app.is_latest_attempt.set(false);
        let pending =
            files.iter().map(|file| app.inspect_file(file.clone(), InspectionTarget::Unknown)).collect_vec();
        spawn_local(async move {
            let mut inspections = Vec::new();
            for reply in pending {
                inspections.push(reply.await);
            }
            self.assign_files_to_slots(app, files.into_iter().zip(inspections).collect()).await;
        });
    }

    async fn assign_files_to_slots(
        self,
        source: App,
        mut files: Vec<(File, Result<Inspection, WorkerError>)>,
    ) {
        let records = files.iter().positions(|(_, reply)| matches!(reply, Ok(Inspection::Record(_))));
        let record = records.exactly_one().ok().map(|index| files.remove(index).1);
        let has_record = record.is_some();
        let has_anonymous_posts = files
            .iter()
            .any(|(_, reply)| matches!(reply, Ok(Inspection::Dropped { has_anonymous_posts: true, .. })));
        let app = match record {
            Some(Ok(Inspection::Record(record))) => self.load_record(source, *record).await,
            _ if has_anonymous_posts && source.record.read_untracked().is_none() => self.get_app(Tab::Posts),
            _ => source,
        };

        let describe_file = |(file, reply): &(File, Result<Inspection, WorkerError>)| DroppedFile {
            name: file.name(),
            tables: match reply {
                Ok(Inspection::Dropped { tables, .. }) => tables.clone(),
                Ok(Inspection::Record(_)) => vec![vec![Slot::Record]],
                _ => Vec::new(),
            },
        };
        let (dropped, record) = (files.iter().map(describe_file).collect_vec(), app.record.get_untracked());
        let mut placements = plan_placements(&dropped, record.as_ref().map(|record| &record.setup));
        for (index, (_, reply)) in files.iter().enumerate() {
            // A record's file may be readable only with the recorded format or encoding.
            if let Err(error) = reply
                && !placements.iter().any(|&(other, _)| other == index)
            {
                app.show_error(error.clone());
            }
        }
        // A population is checked against the areas, so it goes last.
        placements.sort_by_key(|(_, placement)| *placement == Placement::Detected(Slot::Population));
        for (index, placement) in placements {
            let file = files[index].0.clone();
            match placement {
                Placement::Recorded(kind) => {
                    self.load_file(app, Slot::Data(kind), file, Overwrite::Always).await
                }
                Placement::Detected(slot) => self.load_file(app, slot, file, Overwrite::Ask).await,
                Placement::Ambiguous(slots) => self.questions.write().push(SlotQuestion { app, file, slots }),
            }
        }
        if has_record {
            app.run_goal(Goal::Evaluate);
        } else if app.tab != source.tab {
            self.activate_tab(app.tab);
        }
    }

    /// Loads `file` into `slot`. If it cannot be read, the user is told and the slot is unchanged.
    async fn load_file(self, app: App, slot: Slot, file: File, overwrite: Overwrite) {
        app.is_latest_attempt.set(false);
        let outcome = match slot {
            Slot::Data(kind) => self.load_data(app, Some(kind), file, overwrite).await,
            Slot::Predictions => self.load_data(app, None, file, Overwrite::Ask).await,
            Slot::Population if self.ask_if_filled(app, slot, &file, overwrite) => Ok(()),
            Slot::Population => app.load_population(file).await,
            Slot::Record => self.replay_file(app, file).await,
        };
        outcome.unwrap_or_else(|error| app.show_error(error));
    }

    /// Queues a question if `file` would replace another without consent, and returns whether it did.
    fn ask_if_filled(self, app: App, slot: Slot, file: &File, overwrite: Overwrite) -> bool {
        let needs_question = overwrite == Overwrite::Ask && untrack(|| app.get_file_name(slot)).is_some();
        if needs_question {
            self.questions.write().push(SlotQuestion { app, file: file.clone(), slots: slot.list_choices() });
        }
        needs_question
    }

    /// Loads `file` as `kind`, or into a slot for external predictions if `kind` is `None`.
    async fn load_data(
        self,
        app: App,
        kind: Option<InputKind>,
        file: File,
        overwrite: Overwrite,
    ) -> Result<(), WorkerError> {
        let record = app.record.get_untracked();
        let choice = record
            .as_ref()
            .and_then(|record| Some(record.setup.get_file(kind?)?.choice.clone()))
            .unwrap_or_default();
        let target = InspectionTarget::Data(kind.unwrap_or(InputKind::FIRST_PREDICTIONS), choice.clone());
        let Inspection::Data(preview) = app.inspect_file(file.clone(), target).await? else { return Ok(()) };
        let kind = kind
            .or_else(|| untrack(|| app.find_prediction_slot(&file)))
            .ok_or(WorkerError::NoPredictionSlot)?;
        // Posts without users can make no labels, so they are meant for the Posts tab.
        let (app, overwrite) = match kind == InputKind::Posts && preview.lacks_users() && !app.is_for_posts()
        {
            true => (self.activate_tab(Tab::Posts), Overwrite::Ask),
            false => (app, overwrite),
        };
        if !self.ask_if_filled(app, Slot::Data(kind), &file, overwrite) {
            app.add_file(kind, file, choice, *preview);
        }
        Ok(())
    }

    /// Replays the record in `file`, or waits for its files.
    async fn replay_file(self, app: App, file: File) -> Result<(), WorkerError> {
        if let Inspection::Record(record) = app.inspect_file(file, InspectionTarget::Record).await? {
            self.load_record(app, *record).await.run_goal(Goal::Evaluate);
        }
        Ok(())
    }

    /// Opens `record` in the tab of its task, which is returned, and moves loaded files to their recorded slots.
    async fn load_record(self, source: App, record: Record) -> App {
        let app = self.activate_tab(if record.job.task == Task::Posts { Tab::Posts } else { Tab::Homes });
        let mut loaded_files = Vec::new();
        for selected in [app, source].into_iter().flat_map(|app| app.files.get_untracked().into_values()) {
            loaded_files.extend(Some(selected.file).filter(|file| !loaded_files.contains(file)));
        }
        let names = loaded_files.iter().map(|file| DroppedFile { name: file.name(), tables: Vec::new() });
        let placements = plan_placements(&names.collect_vec(), Some(&record.setup));
        let recorded_files = placements.into_iter().filter_map(|(index, placement)| match placement {
            Placement::Recorded(kind) => Some((kind, loaded_files[index].clone())),
            _ => None,
        });
        let recorded_files = recorded_files.collect_vec();

        // Its files may have been loaded under other names, on the other tab.
        for (kind, selected) in source.files.get_untracked() {
            if record.setup.get_file(kind).is_some() {
                app.files.write().entry(kind).or_insert(selected);
            }
        }
        app.set_form(untrack(|| app.get_form()).with_settings_of(&record));
        app.set_direction(Direction::from_config(&record.setup));
        app.is_latest_attempt.set(false);
        app.record.set(Some(Arc::new(record)));

        let is_in_slot =
            |kind, file: &File| app.files.read_untracked().get(&kind).is_some_and(|it| it.file == *file);
        for (kind, file) in recorded_files.iter().filter(|(kind, file)| !is_in_slot(*kind, file)) {
            match self.load_data(app, Some(*kind), file.clone(), Overwrite::Always).await {
                Ok(()) => app.files.write().retain(|&kind, selected| {
                    selected.file != *file || recorded_files.contains(&(kind, file.clone()))
                }),
                Err(error) => app.show_error(error),
            }
        }
        app
    }
}
