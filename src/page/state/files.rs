//! Manages the files of one tab. An unreadable file never replaces a readable one.

use idokoro_areas::Level;
use idokoro_protocol::calls::InspectFile;
use idokoro_protocol::{FileHandles, Inspection, InspectionTarget, WorkerError};
use idokoro_schema::{
    ColumnRole, InputConfig, InputKind, JobError, Preview, ReadErrorKind, ReadOptions, Slot,
};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::app::App;
use super::inputs::{Direction, SelectedFile, SelectedFiles, derive_method_name};

impl App {
    /// Clears the errors on screen, unless they may belong to files that are still being read.
    pub(super) fn clear_stale_errors(self) {
        if self.pending_inspections.read_untracked().is_empty() {
            self.errors.set(Vec::new());
        }
    }

    /// Has the worker inspect `file`. It counts as being read from this call until the reply is awaited.
    pub(super) fn inspect_file(
        self,
        file: File,
        target: InspectionTarget,
    ) -> impl Future<Output = Result<Inspection, WorkerError>> {
        let entry =
            (if let InspectionTarget::Data(kind, _) = target { Some(kind) } else { None }, file.name());
        self.pending_inspections.write().push(entry.clone());
        // The worker inspects the first handle, and `Kind::Edges` sorts first.
        let mut handles = FileHandles::from([(InputKind::Edges, file)]);
        if let InspectionTarget::Population(_) = target {
            handles.extend(
                self.files
                    .read_untracked()
                    .get(&InputKind::Areas)
                    .map(|it| (InputKind::Areas, it.file.clone())),
            );
        }
        let (_, reply) = self.client.get_value().start_call(InspectFile { target }, handles);
        async move {
            let reply = reply.await;
            self.pending_inspections
                .update(|all| _ = all.iter().position(|it| *it == entry).map(|index| all.remove(index)));
            reply
        }
    }

    /// Returns the name of the file that a new one in `slot` would replace.
    pub fn get_file_name(self, slot: Slot) -> Option<String> {
        match slot {
            Slot::Data(kind) => self.files.read().get(&kind).map(|selected| selected.file.name()),
            Slot::Population => self.population.read().as_ref().map(File::name),
            Slot::Predictions | Slot::Record => None,
        }
    }

    /// Puts `file` in the slot for `kind`, and discards the settings of the file that it replaces.
    pub(super) fn add_file(self, kind: InputKind, file: File, choice: ReadOptions, preview: Preview) {
        self.remove_file(kind);
        let recorded = self.record.get_untracked().map(|record| Direction::from_config(&record.setup));
        let direction = recorded.unwrap_or_default();
        if kind.is_predictions() && recorded.is_none() {
            self.setup.write().compared.insert(kind, derive_method_name(&file));
        }
        self.files.write().insert(kind, SelectedFile { file, choice, direction, preview });
        if kind == InputKind::Areas && recorded.is_none() {
            self.setup.write().grid = None;
            self.locate_settings.write().grid = None;
        }
    }

    /// Empties the slot for `kind`. If the file contained places, the level and the distance formula are reset too.
    pub fn remove_file(self, kind: InputKind) {
        let was_filled = self.files.write().remove(&kind).is_some();
        let has_places =
            matches!(kind, InputKind::Labels | InputKind::Posts | InputKind::Profiles | InputKind::Areas);
        if was_filled && has_places && self.record.read_untracked().is_none() {
            self.setup.update(|setup| (setup.level, setup.distance) = (Level::default(), None));
        }
    }

    pub fn has_fixed_split(self) -> bool {
        self.files.read().contains_key(&InputKind::Split)
    }

    /// Returns the slots for external predictions that are filled or that the open record needs, plus one empty slot.
    pub fn list_prediction_slots(self) -> Vec<InputKind> {
        let (files, record) = (self.files.read(), self.record.read());
        let is_needed = |kind| record.as_ref().is_some_and(|record| record.setup.get_file(kind).is_some());
        let (mut slots, free): (Vec<_>, Vec<_>) = InputKind::iter_prediction_kinds()
            .partition(|&kind| files.contains_key(&kind) || is_needed(kind));
        slots.extend(free.first());
        slots
    }

    /// Returns the prediction slot that holds a file with the name of `file`, or else the first empty one.
    pub(super) fn find_prediction_slot(self, file: &File) -> Option<InputKind> {
        let find_slot = |name| {
            InputKind::iter_prediction_kinds().find(|&kind| self.get_file_name(Slot::Data(kind)) == name)
        };
        find_slot(Some(file.name())).or_else(|| find_slot(None))
    }

    /// Previews the file in the slot for `kind` again with `choice`, and stores both on success.
    pub fn set_column_choice(self, kind: InputKind, choice: ReadOptions) {
        let Some(SelectedFile { file, .. }) = self.files.read_untracked().get(&kind).cloned() else { return };
        self.clear_stale_errors();
        let reply = self.inspect_file(file.clone(), InspectionTarget::Data(kind, choice.clone()));
        spawn_local(async move {
            // The file may have been removed or replaced in the meantime.
            if let Ok(Inspection::Data(preview)) = reply.await.map_err(|error| self.show_error(error))
                && let Some(selected) = self.files.write().get_mut(&kind).filter(|chosen| chosen.file == file)
            {
                (selected.choice, selected.preview) = (choice, *preview);
            }
        });
    }

    /// Replaces all the files, and refreshes the previews of those whose column choice changes.
    pub(super) fn set_files(self, files: SelectedFiles) {
        let before = self.files.get_untracked();
        self.files.set(files.clone());
        for (kind, selected) in files {
            if before.get(&kind).is_none_or(|before| before.choice != selected.choice) {
                self.set_column_choice(kind, selected.choice);
            }
        }
    }

    /// Sets `file` as the population table, if the worker can read it for the areas in the sidebar.
    pub(super) async fn load_population(self, file: File) -> Result<(), WorkerError> {
        let setup = InputConfig { grid: None, ..untrack(|| self.get_inputs()).to_input_config() };
        let reply = self.inspect_file(file.clone(), InspectionTarget::Population(setup.into())).await;
        // A first table may be meant for areas that are yet to be chosen or corrected. The map reports a mismatch.
        let depends_on_areas = matches!(&reply, Err(WorkerError::Job(JobError::Read(error)))
            if error.cause == ReadErrorKind::NoPopulation || error.file != file.name());
        if !depends_on_areas || self.population.read_untracked().is_some() {
            reply?;
        }
        self.set_population(Some(file));
        Ok(())
    }

    /// Sets or removes the population table. The map displays rates if `file` is set, and counts otherwise.
    pub fn set_population(self, file: Option<File>) {
        self.map_options.write().is_rate = file.is_some();
        self.population.set(file);
    }

    /// Returns the handle of the population table, if any, to attach to a call.
    pub fn get_population_handle(self) -> FileHandles {
        self.population.get().into_iter().map(|file| (InputKind::Areas, file)).collect()
    }

    /// Copies the dump of posts and its related files from the `other` tab, unless this tab has different files.
    pub(super) fn copy_shared_files_from(self, other: Self) {
        const SHARED_KINDS: [InputKind; 4] =
            [InputKind::Posts, InputKind::Labels, InputKind::Edges, InputKind::Areas];
        let get_shared_files = |app: Self| -> SelectedFiles {
            app.files.get().into_iter().filter(|(kind, _)| SHARED_KINDS.contains(kind)).collect()
        };
        let handles = |files: &SelectedFiles| -> FileHandles {
            files.iter().map(|(&kind, it)| (kind, it.file.clone())).collect()
        };
        let (offered, last) = (get_shared_files(other), self.shared_files.get_value());
        let has_dump = offered
            .get(&InputKind::Posts)
            .is_some_and(|posts| posts.preview.columns.contains_key(&ColumnRole::User));
        let has_unshared_files =
            !self.files.read().is_empty() && (last.is_empty() || handles(&get_shared_files(self)) != last);
        if !has_dump || has_unshared_files || handles(&offered) == last || self.record.read().is_some() {
            return;
        }
        [self, other].iter().for_each(|app| app.shared_files.set_value(handles(&offered)));
        if offered.contains_key(&InputKind::Areas) {
            (self.setup.write().grid, self.locate_settings.write().grid) = (None, None);
        }
        self.files.update(|files| {
            files.retain(|kind, _| !SHARED_KINDS.contains(kind));
            files.extend(offered);
        });
        if let Some(file) = other.population.get().filter(|_| self.population.read().is_none()) {
            self.set_population(Some(file));
        }
    }

    /// Returns the direction settings of the edge file in the sidebar.
    pub fn get_direction(self) -> Direction {
        self.files.read().get(&InputKind::Edges).map(|edges| edges.direction).unwrap_or_default()
    }

    pub fn set_direction(self, direction: Direction) {
        if let Some(edges) = self.files.write().get_mut(&InputKind::Edges) {
            edges.direction = direction;
        }
    }
}
