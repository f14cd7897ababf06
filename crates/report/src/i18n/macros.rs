//! The macros that keep the English and the Japanese text side by side.

/// Formats the English or the Japanese text, as `$lang` selects. Both are required, so no translation can be missing.
///
/// Named arguments after the two texts apply to the English text only, since Japanese has no plural forms.
///
/// ```
/// use idokoro_areas::Lang;
/// use idokoro_report::number::pluralize;
/// use idokoro_report::tr;
///
/// let count = 1;
/// let format_count = |lang| tr!(lang, "{count} {users}", "{count}人", users = pluralize(count, "user", "users"));
/// assert_eq!([Lang::En, Lang::Ja].map(format_count), ["1 user", "1人"]);
/// ```
#[macro_export]
macro_rules! tr {
    ($lang:expr, $en:literal, $ja:literal $(, $name:ident = $value:expr)* $(,)?) => {
        match $lang {
            idokoro_areas::Lang::En => std::fmt::format(format_args!($en $(, $name = $value)*)),
            idokoro_areas::Lang::Ja => std::fmt::format(format_args!($ja)),
        }
    };
}

/// Implements [`Localize`](crate::Localize) for a fieldless enum, from the English and Japanese text of each variant.
#[macro_export]
macro_rules! terms {
    ($type:ty { $($variant:ident: $en:literal, $ja:literal;)* }) => {
        impl $crate::Localize for $type {
            fn localize(&self, lang: idokoro_areas::Lang) -> String {
                $crate::Localize::localize(&match self { $(Self::$variant => [$en, $ja],)* }, lang)
            }
        }
    };
}
