//! Extracts the accounts that one post refers to, from its fields or else from its text.

use idokoro_engine::Interaction;
use idokoro_schema::ColumnRole;

use crate::read::Fields;
use crate::read::original_text::{find_quote_start, is_repost};
use crate::read::references::{Reference, find_mentions, parse_references};

/// The links of one post, with at most one per account as far as the post alone can determine.
#[derive(Default)]
pub(super) struct Links<'a> {
    /// The links whose kind and target do not depend on the rest of the dump.
    pub unambiguous: Vec<(Interaction, Reference<'a>)>,
    /// A reply's target and its first mention, if one is an id and the other a handle that may be the same account.
    pub reply_and_mention: Option<[Reference<'a>; 2]>,
}

impl<'a> Links<'a> {
    /// Extracts the links of the post in `fields`.
    pub fn from_fields(fields: &Fields<'a>) -> Self {
        let (text, mut links) = (fields.get(ColumnRole::Text), Self::default());
        let (original_text, quotation) = text.split_at(find_quote_start(text).unwrap_or(text.len()));
        let parse_field = |role| parse_references(fields.get(role)).next();
        if is_repost(fields) {
            // If the text does not start with `RT @name`, all of it comes from the original post.
            let named = find_first_mention(text).filter(|_| original_text.is_empty());
            links.add_reshared_links(Interaction::Repost, parse_field(ColumnRole::Reposted), named, text);
            return links;
        }

        // A mentions field also includes the mentions within a quotation.
        let mut mentions: Vec<_> = parse_references(fields.get(ColumnRole::Mentions)).collect();
        if mentions.is_empty() || !quotation.is_empty() {
            mentions = find_mentions(original_text).map(|(_, account)| account).collect();
        }
        let leading = find_mentions(original_text)
            .next()
            .filter(|&(offset, _)| offset == 0)
            .map(|(_, account)| account);
        if !fields.has_column(ColumnRole::ReplyTo) && leading.is_some() {
            links.add_link(Interaction::Reply, Some(mentions.remove(0)));
        } else if let Some(target) = parse_field(ColumnRole::ReplyTo) {
            let is_among_mentions = mentions.iter().any(|account| account.is_same(&target) == Some(true));
            if leading.is_some() && !is_among_mentions && mentions[0].is_same(&target).is_none() {
                links.reply_and_mention = Some([target, mentions.remove(0)]);
            } else {
                links.add_link(Interaction::Reply, Some(target));
            }
        }
        links.add_link(Interaction::Quote, parse_field(ColumnRole::Quoted));
        for account in mentions {
            links.add_link(Interaction::Mention, Some(account));
        }
        links.add_reshared_links(
            Interaction::Quote,
            parse_field(ColumnRole::Quoted),
            find_first_mention(quotation),
            quotation,
        );
        links
    }

    /// Adds links to the author of a quoted or reposted `text`, and to every account that it mentions. `author`, from
    /// a field, takes precedence over `named_author`, from the text.
    fn add_reshared_links(
        &mut self,
        kind: Interaction,
        author: Option<Reference<'a>>,
        named_author: Option<Reference<'a>>,
        text: &'a str,
    ) {
        let mentions = find_mentions(text).skip(named_author.is_some().into());
        self.add_link(kind, author.or(named_author));
        for (_, account) in mentions {
            self.add_link(kind, Some(account));
        }
    }

    fn add_link(&mut self, kind: Interaction, account: Option<Reference<'a>>) {
        /// More links than fit in a 280-character post. The limit bounds the search for duplicates.
        const MAX_LINK_COUNT: usize = 100;
        let Some(account) = account.filter(|_| self.unambiguous.len() < MAX_LINK_COUNT) else { return };
        let mut existing =
            self.unambiguous.iter().map(|(_, other)| other).chain(self.reply_and_mention.iter().flatten());
        if existing.all(|other| other.is_same(&account) != Some(true)) {
            self.unambiguous.push((kind, account));
        }
    }

    /// Returns whether the post refers to no account.
    pub fn is_empty(&self) -> bool {
        self.unambiguous.is_empty() && self.reply_and_mention.is_none()
    }
}

fn find_first_mention(text: &str) -> Option<Reference<'_>> {
    find_mentions(text).next().map(|(_, account)| account)
}
