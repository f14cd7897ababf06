//! Counts each author's replies, mentions, quotes and reposts by target account.

use idokoro_engine::{DatasetBuilder, Interaction};
use idokoro_schema::DumpStats;
use string_interner::symbol::SymbolU32;

use super::accounts::Accounts;
use super::counter::Counter;
use super::directory::AccountDirectory;
use super::links::Links;

/// Interaction counts keyed by the names in the posts, several of which may resolve to one account.
#[derive(Default)]
pub(crate) struct Interactions {
    unambiguous: Counter<(SymbolU32, SymbolU32, Interaction)>,
    /// Counts keyed by an author and the two references of [`Links::reply_and_mention`].
    replies: Counter<[SymbolU32; 3]>,
}

impl Interactions {
    pub(super) fn add_links(&mut self, author: SymbolU32, links: &Links, accounts: &mut Accounts) {
        for (kind, target) in &links.unambiguous {
            self.unambiguous.add_count((author, accounts.add_target(target), *kind), 1);
        }
        if let Some([target, mention]) = &links.reply_and_mention {
            self.replies.add_count([author, accounts.add_target(target), accounts.add_target(mention)], 1);
        }
    }

    /// Adds every author and their interactions, resolved to accounts, to `builder`. Returns their statistics.
    pub fn add_to_builder(mut self, directory: &AccountDirectory, builder: &mut DatasetBuilder) -> DumpStats {
        for ([author, target, mention], count) in self.replies.into_counts() {
            let links = resolve_reply_and_mention(author, target, mention, directory);
            for (target, kind) in links.into_iter().flatten() {
                self.unambiguous.add_count((author, target, kind), count);
            }
        }
        self.unambiguous.filter_map_keys(|(author, target, kind)| {
            Some((author, directory.find_account(target).filter(|&account| account != author)?, kind))
        });

        let mut stats =
            DumpStats { disputed_handles: directory.ambiguous_handle_count, ..DumpStats::default() };
        for author in directory.iter_authors() {
            builder.add_author(author);
            stats.authors += 1;
        }
        for ((author, target, kind), count) in self.unambiguous.into_counts() {
            builder.add_interaction(directory.get_id(author), directory.get_id(target), kind, count);
            *stats.get_count_mut(kind) += u64::from(count);
            stats.links_to_authors += if directory.is_author(target) { count.into() } else { 0 };
        }
        stats
    }
}

/// Resolves a reply's `target` and leading `mention`. They are one account unless the dump shows otherwise.
fn resolve_reply_and_mention(
    author: SymbolU32,
    target: SymbolU32,
    mention: SymbolU32,
    directory: &AccountDirectory,
) -> [Option<(SymbolU32, Interaction)>; 2] {
    let (reply, mention_link) = ((target, Interaction::Reply), (mention, Interaction::Mention));
    let [target_account, mentioned] = [target, mention].map(|name| directory.find_account(name));
    let is_author = |account: Option<SymbolU32>| account.is_some_and(|account| directory.is_author(account));
    if target_account == mentioned {
        return [Some(reply), None];
    }
    // In a thread, the reply's target is its own author.
    let are_distinct = target_account
        .is_some_and(|account| account == author || directory.has_known_handle(account))
        || is_author(target_account) && is_author(mentioned);
    if are_distinct {
        [Some(reply), Some(mention_link)]
    } else if is_author(target_account) {
        [Some(reply), None]
    } else {
        // Others who mention this account refer to it by its handle.
        [Some((mention, Interaction::Reply)), None]
    }
}
