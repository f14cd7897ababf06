//! Declares settings once for the command line, links and the form.
//!
//! The [`settings!`](crate::settings) macro turns each declaration into a struct field with a default, and a
//! [`Setting`] that those interfaces use to list, parse and format the field.

mod value;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

pub(crate) use self::value::normalise_input;
pub use self::value::{
    NONE, ParseSettingError, SettingValue, ValueKind, parse_comma_list, parse_free_form_list,
};

/// The kind of case whose location is estimated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Task {
    /// The task estimates where users live.
    Homes,
    /// The task estimates where posts were sent.
    Posts,
}

/// A short text in English (index 0) and Japanese (index 1).
pub type Caption = [&'static str; 2];

/// A struct whose fields are declared with [`settings!`](crate::settings).
pub trait Settings: Sized + 'static {
    /// The descriptor of each field, in declaration order.
    const ALL: &[Setting<Self>];

    /// Returns an error for the first setting that has a value outside its declared range.
    fn validate_ranges(&self) -> Result<(), OutOfRangeError> {
        for setting in Self::ALL {
            if let Some([min, max]) = setting.metadata.range {
                let check = |number| OutOfRangeError::validate_range(setting.metadata.name, number, min, max);
                (setting.list_numbers)(self).into_iter().try_for_each(check)?;
            }
        }
        Ok(())
    }
}

/// A descriptor of one field of `S`, with accessors that convert the field to and from text.
pub struct Setting<S> {
    /// The name of the field.
    pub field: &'static str,
    /// The declared names, group and range of the setting.
    pub metadata: SettingMetadata,
    /// The field's doc comment, which is used as help text.
    pub help: &'static str,
    /// The function that returns the kind of value that the field holds.
    pub get_kind: fn() -> ValueKind,
    /// The function that formats the field as text.
    pub format_value: fn(&S) -> String,
    /// The function that parses text and assigns the result to the field.
    pub parse_value: fn(&mut S, &str) -> Result<(), ParseSettingError>,
    /// The function that returns the field's numeric values, for range validation.
    pub list_numbers: fn(&S) -> Vec<f64>,
}

/// The declared properties of a setting, other than its type and default.
#[derive(Clone, Copy, Debug)]
pub struct SettingMetadata {
    /// The name of the command-line option.
    pub name: &'static str,
    /// The key of the setting in a link. It defaults to `name`.
    pub name_in_link: &'static str,
    /// The label of the setting in the form.
    pub label: Caption,
    /// The only task that uses the setting, or `None` if both tasks use it.
    pub task: Option<Task>,
    /// The section of the form and of the help that lists the setting.
    pub group: SettingGroup,
    /// The inclusive minimum and maximum, or `None` if no range is declared.
    pub range: Option<[f64; 2]>,
}

/// The section of the form and of the help that lists a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingGroup {
    /// The setting is in the main section.
    Main,
    /// The setting is in a collapsed section with this heading.
    Detail(Caption),
    /// The setting applies only to an evaluation.
    Validation,
    /// The setting is listed with the validation settings, but also applies to a prediction.
    Sampling,
}

impl SettingMetadata {
    /// Creates metadata for the option `name`, labelled `english` and `japanese`, in the main group of both tasks.
    pub const fn new(name: &'static str, english: &'static str, japanese: &'static str) -> Self {
        Self {
            name,
            name_in_link: name,
            label: [english, japanese],
            task: None,
            group: SettingGroup::Main,
            range: None,
        }
    }

    /// Restricts the setting to `task`.
    pub const fn with_task(self, task: Task) -> Self {
        Self { task: Some(task), ..self }
    }

    /// Moves the setting to `group`.
    pub const fn with_group(self, group: SettingGroup) -> Self {
        Self { group, ..self }
    }

    /// Restricts the setting's numeric values to `min..=max`.
    pub const fn with_range(self, min: f64, max: f64) -> Self {
        Self { range: Some([min, max]), ..self }
    }

    /// Sets the key in links to `name_in_link`. A link holds the settings of several structs, whose names may
    /// collide.
    pub const fn with_link_name(self, name_in_link: &'static str) -> Self {
        Self { name_in_link, ..self }
    }

    /// Returns whether `task` uses the setting.
    pub fn applies_to(&self, task: Task) -> bool {
        self.task.is_none_or(|required_task| required_task == task)
    }
}

/// The error for a setting whose value is outside its range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{setting} must be between {min} and {max}")]
pub struct OutOfRangeError {
    /// The option name of the setting.
    pub setting: String,
    /// The inclusive minimum.
    pub min: f64,
    /// The inclusive maximum.
    pub max: f64,
}

impl OutOfRangeError {
    pub(crate) fn validate_range(setting: &str, value: f64, min: f64, max: f64) -> Result<(), Self> {
        if (min..=max).contains(&value) { Ok(()) } else { Err(Self { setting: setting.into(), min, max }) }
    }
}

/// Declares a struct of settings. Each entry is a doc comment, used as help, followed by `field: Type = default =>
/// metadata;`.
///
/// ```
/// use idokoro_engine::setting::{SettingMetadata, Settings};
///
/// idokoro_engine::settings! {
///     struct Walk {
///         /// How far to go
///         steps: u32 = 4 => SettingMetadata::new("steps", "Steps", "歩数").with_range(1.0, 10.0);
///     }
/// }
///
/// let mut walk = Walk::default();
/// (Walk::ALL[0].parse_value)(&mut walk, "１２")?;
/// assert_eq!(walk.validate_ranges().map_err(|error| error.to_string()), Err("steps must be between 1 and 10".into()));
/// # Ok::<(), idokoro_engine::setting::ParseSettingError>(())
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr => $metadata:expr;)+
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[doc = $help])+ pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $crate::setting::Settings for $name {
            const ALL: &[$crate::setting::Setting<Self>] = &[$($crate::setting::Setting {
                field: stringify!($field),
                metadata: $metadata,
                help: concat!($($help),+).trim_ascii(),
                get_kind: <$type as $crate::setting::SettingValue>::get_kind,
                format_value: |settings| $crate::setting::SettingValue::to_text(&settings.$field),
                parse_value: |settings, text| $crate::setting::SettingValue::parse_text(text).map(|value| settings.$field = value),
                list_numbers: |settings| $crate::setting::SettingValue::list_numbers(&settings.$field),
            },)+];
        }
    };
}
