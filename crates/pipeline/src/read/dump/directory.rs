//! Resolves each id or handle in a dump to its account, independently of row order.

use std::cmp::Ordering;

use idokoro_formats::cells::is_digits;
use string_interner::symbol::SymbolU32;
use string_interner::{DefaultStringInterner, Symbol};

use super::accounts::{Accounts, NameSource};

/// The evidence that a handle belongs to an account, from strongest to weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchSource {
    PairedWithAuthor,
    /// The handle equals an author id. Many dumps identify authors by handle only.
    IsAuthorId,
    PairedWithOtherId,
    IsListedId,
    /// Only the handle is known, so one of its case variants identifies the account.
    HandleOnly,
}

#[derive(Clone, Copy)]
struct Owner {
    account: SymbolU32,
    match_source: MatchSource,
    /// Whether another account has equally strong evidence for the handle.
    is_ambiguous: bool,
}

/// The owner of each handle, matched case-insensitively.
#[derive(Default)]
struct Owners {
    handles: DefaultStringInterner,
    owners: Vec<Owner>,
}

fn normalize_handle(handle: &str) -> String {
    handle.trim_start_matches('@').to_ascii_lowercase()
}

impl Owners {
    fn add_claim(
        &mut self,
        handle: SymbolU32,
        account: SymbolU32,
        match_source: MatchSource,
        names: &DefaultStringInterner,
    ) {
        let claim = Owner { account, match_source, is_ambiguous: false };
        let position = self.handles.get_or_intern(normalize_handle(resolve_name(names, handle))).to_usize();
        self.owners.resize(self.handles.len(), claim);
        let owner = &mut self.owners[position];
        match match_source.cmp(&owner.match_source) {
            Ordering::Less => *owner = claim,
            Ordering::Equal if match_source != MatchSource::HandleOnly => {
                owner.is_ambiguous |= owner.account != account
            }
            Ordering::Equal if resolve_name(names, account) < resolve_name(names, owner.account) => {
                *owner = claim
            }
            _ => {}
        }
    }

    fn find_owner(&self, handle: &str) -> Option<Owner> {
        Some(self.owners[self.handles.get(normalize_handle(handle))?.to_usize()])
    }
}

pub(crate) struct AccountDirectory {
    names: DefaultStringInterner,
    sources: Vec<NameSource>,
    /// The account of each name, indexed by symbol. `None` for an ambiguous handle, or a number such as `@7`.
    accounts: Vec<Option<SymbolU32>>,
    /// Whether each name is an id that occurred with its handle, indexed by symbol.
    has_handle: Vec<bool>,
    /// The number of handles that several accounts claim, and that are therefore assigned to none.
    pub ambiguous_handle_count: usize,
}

impl AccountDirectory {
    /// Resolves every collected name to an account.
    pub fn new(Accounts { names, sources, handles, .. }: Accounts) -> Self {
        let (mut owners, mut has_handle) = (Owners::default(), vec![false; names.len()]);
        let is_author = |name: SymbolU32| sources[name.to_usize()] == NameSource::Author;
        for &[id, handle] in &handles {
            let match_source =
                if is_author(id) { MatchSource::PairedWithAuthor } else { MatchSource::PairedWithOtherId };
            owners.add_claim(handle, id, match_source, &names);
            has_handle[id.to_usize()] = true;
        }
        for (name, text) in &names {
            let is_number = is_digits(text.trim_start_matches('@'));
            let match_source = match sources[name.to_usize()] {
                _ if is_number && has_handle[name.to_usize()] => continue,
                NameSource::Author => MatchSource::IsAuthorId,
                NameSource::Listed => MatchSource::IsListedId,
                NameSource::Target if is_number => continue,
                NameSource::Target => MatchSource::HandleOnly,
            };
            owners.add_claim(name, name, match_source, &names);
        }

        let resolve_account = |name: SymbolU32| {
            let (text, source) = (resolve_name(&names, name), sources[name.to_usize()]);
            if is_author(name) || is_digits(text) || has_handle[name.to_usize()] {
                return Some(name);
            }
            match owners.find_owner(text)? {
                owner if !owner.is_ambiguous => Some(owner.account),
                _ if source == NameSource::Listed => Some(name),
                // If `Alice` and `alice` are different users, the exact spelling decides.
                _ => names
                    .get(text.trim_start_matches('@'))
                    .filter(|id| sources[id.to_usize()] < NameSource::Target),
            }
        };
        let mut accounts: Vec<_> = names.iter().map(|(name, _)| resolve_account(name)).collect();
        // If authors are identified by handle, an id in another field resolves to its author through the handle.
        for &[id, handle] in handles.iter().filter(|&&[id, _]| !is_author(id)) {
            let is_author_handle = |&account: &SymbolU32| {
                is_author(account)
                    && normalize_handle(resolve_name(&names, account))
                        == normalize_handle(resolve_name(&names, handle))
            };
            if let Some(author) = accounts[handle.to_usize()].filter(is_author_handle) {
                let earlier = accounts[id.to_usize()].filter(|&earlier| earlier != id);
                accounts[id.to_usize()] =
                    earlier.into_iter().chain([author]).min_by_key(|&name| resolve_name(&names, name));
            }
        }
        let ambiguous_handle_count = owners.owners.iter().filter(|owner| owner.is_ambiguous).count();
        Self { names, sources, accounts, has_handle, ambiguous_handle_count }
    }

    /// Returns the account that `name` refers to, or `None` if it cannot be resolved.
    pub fn find_account(&self, name: SymbolU32) -> Option<SymbolU32> {
        self.accounts[name.to_usize()]
    }

    /// Returns the dataset id of the user whom another file calls `listed`, which may be a handle.
    pub fn resolve_id<'a>(&'a self, listed: &'a str) -> &'a str {
        self.names
            .get(listed)
            .and_then(|name| self.find_account(name))
            .map_or(listed, |account| self.get_id(account))
    }

    /// Returns the dataset id of `account`. One known only by its handle uses that, as it would in an edge list.
    pub fn get_id(&self, account: SymbolU32) -> &str {
        let text = resolve_name(&self.names, account);
        if self.sources[account.to_usize()] == NameSource::Target {
            text.trim_start_matches('@')
        } else {
            text
        }
    }

    /// Returns whether `account` is the author of any post.
    pub fn is_author(&self, account: SymbolU32) -> bool {
        self.sources[account.to_usize()] == NameSource::Author
    }

    /// Iterates over the ids of all authors.
    pub fn iter_authors(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|&(name, _)| self.is_author(name)).map(|(name, _)| self.get_id(name))
    }

    /// Whether the dump has a post by this user.
    pub fn has_author(&self, id: &str) -> bool {
        self.names.get(id).is_some_and(|name| self.is_author(name))
    }

    /// Returns whether the handle of `account` is known, in which case a different handle is another account's.
    pub(super) fn has_known_handle(&self, account: SymbolU32) -> bool {
        self.has_handle[account.to_usize()] || !is_digits(self.get_id(account))
    }
}

fn resolve_name(names: &DefaultStringInterner, symbol: SymbolU32) -> &str {
    names.resolve(symbol).expect("the symbol is of this interner")
}
