//! Collects the ids and handles of a dump as they are read. The account directory resolves them afterwards.

use foldhash::HashSet;
use idokoro_formats::cells;
use string_interner::symbol::SymbolU32;
use string_interner::{DefaultStringInterner, Symbol};

use crate::read::references::Reference;

/// Where a name occurred, from highest to lowest priority. A name keeps its highest priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameSource {
    /// As the author id of a post.
    Author,
    /// In a labels file or a profiles file.
    Listed,
    /// As a target in a post's field or text. A handle is stored with its `@` prefix.
    Target,
}

#[derive(Default)]
pub(crate) struct Accounts {
    pub(super) names: DefaultStringInterner,
    /// The highest-priority source of each name, indexed by symbol.
    pub(super) sources: Vec<NameSource>,
    /// Every pair of an id and a handle that occurred together.
    pub(super) handles: HashSet<[SymbolU32; 2]>,
    buffer: String,
}

impl Accounts {
    /// Registers the author `id` of a post. `handle` is empty if unknown.
    pub(super) fn add_author(&mut self, id: &str, handle: &str) -> SymbolU32 {
        self.add_id_with_handle(id, handle, NameSource::Author)
    }

    /// Registers a user `id` from a labels or profiles file. `handle` is empty if unknown.
    pub fn add_listed(&mut self, id: &str, handle: &str) -> SymbolU32 {
        self.add_id_with_handle(id, handle, NameSource::Listed)
    }

    pub(super) fn add_target(&mut self, Reference { id, handle }: &Reference) -> SymbolU32 {
        if id.is_empty() {
            self.add_handle(handle)
        } else {
            self.add_id_with_handle(id, handle, NameSource::Target)
        }
    }

    fn add_id_with_handle(&mut self, id: &str, handle: &str, source: NameSource) -> SymbolU32 {
        let id = self.add_name(id, source);
        if !cells::is_missing(handle) {
            let handle = self.add_handle(handle);
            self.handles.insert([id, handle]);
        }
        id
    }

    fn add_handle(&mut self, handle: &str) -> SymbolU32 {
        let mut prefixed = std::mem::take(&mut self.buffer);
        prefixed.clear();
        prefixed.extend(["@", handle.trim_start_matches('@')]);
        let name = self.add_name(&prefixed, NameSource::Target);
        self.buffer = prefixed;
        name
    }

    fn add_name(&mut self, text: &str, source: NameSource) -> SymbolU32 {
        let name = self.names.get_or_intern(text);
        self.sources.resize(self.names.len(), source);
        self.sources[name.to_usize()] = self.sources[name.to_usize()].min(source);
        name
    }
}
