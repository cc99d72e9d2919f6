//! The messages that students read. A module keeps its own in a `messages.toml` beside its code.

use crate::prelude::*;
use alloc::collections::BTreeMap;
use core::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The language of the feedback.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    /// English
    #[default]
    En,
    /// Finnish
    Fi,
}

impl Lang {
    /// Every language of feedback.
    pub const ALL: [Self; 2] = [Self::En, Self::Fi];

    /// `number` with this language's decimal mark.
    pub fn number(self, number: impl Display) -> String {
        match self {
            Self::En => number.to_string(),
            Self::Fi => number.to_string().replace('.', ","),
        }
    }
}

/// A module's messages, by key and language.
pub struct Catalogue(BTreeMap<String, BTreeMap<Lang, String>>);

impl Catalogue {
    /// Reads a `messages.toml` of ours.
    pub fn parse(source: &str) -> Self {
        Self(toml::from_str(source).expect("a valid catalogue"))
    }

    /// The message `key` with its places filled. `{name}` is a value, and `{name:one|many}` is the
    /// form that goes with that number. Values are never searched for places.
    pub fn say(&self, lang: Lang, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let template = self.0.get(key).and_then(|texts| texts.get(&lang));
        let mut parts = template.map_or(key, String::as_str).split('{');
        let mut message = parts.next().unwrap_or_default().to_owned();
        for (place, rest) in parts.filter_map(|part| part.split_once('}')) {
            let (place, forms) = place.split_once(':').unwrap_or((place, ""));
            let value = values.iter().find(|(name, _)| *name == place);
            debug_assert!(value.is_some(), "{key} needs {place}");
            let value = value.map(|(_, value)| value.to_string()).unwrap_or_default();
            message += match forms.split_once('|') {
                None => &value,
                Some((one, _)) if value == "1" => one,
                Some((_, many)) => many,
            };
            message += rest;
        }
        message
    }
}

/// Defines `MESSAGES`, the catalogue in a file beside the module.
#[macro_export]
macro_rules! catalogue {
    ($file:literal) => {
        static MESSAGES: $crate::prelude::LazyLock<$crate::text::catalogue::Catalogue> =
            $crate::prelude::LazyLock::new(|| {
                $crate::text::catalogue::Catalogue::parse(include_str!($file))
            });
    };
}
pub use catalogue;

/// `say!(lang, "key", name = value, ...)`, from the `MESSAGES` that is in scope.
#[macro_export]
macro_rules! say {
    ($lang:expr, $key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        MESSAGES.say($lang, $key, &[$((stringify!($name), &$value as &dyn core::fmt::Display)),*])
    };
}
pub use say;

/// An author's text: one string, or one for each language.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a text, or a text for each language: { en = \"...\", fi = \"...\" }"
)]
pub enum Localized {
    Any(String),
    ByLanguage(BTreeMap<Lang, String>),
}

impl Localized {
    /// The text in `lang`, or else in the first language that it has.
    pub fn get(&self, lang: Lang) -> &str {
        match self {
            Self::Any(text) => text,
            Self::ByLanguage(texts) => {
                texts.get(&lang).or(texts.values().next()).map_or("", String::as_str)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs::read_to_string;
    use std::path::PathBuf;

    use super::*;
    use crate::text::pattern;

    const FILE: &str = "messages.toml";

    fn sources() -> Vec<PathBuf> {
        let walk = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
        let outer = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../src"));
        let paths = walk.into_iter().chain(outer).map(|entry| entry.unwrap().path().to_owned());
        paths.filter(|path| path.is_file() && !path.ends_with("catalogue.rs")).collect()
    }

    #[test]
    fn a_form_follows_its_number() {
        let catalogue = Catalogue::parse("cost.en = '{cost} {cost:point|points}'");
        let say = |cost: f64| catalogue.say(Lang::En, "cost", &[("cost", &cost)]);
        assert_eq!([say(1.0), say(1.5), say(0.0)], ["1 point", "1.5 points", "0 points"]);
    }

    #[test]
    fn every_language_has_every_message_with_the_same_places() {
        let places = |text: &str| -> BTreeSet<String> {
            pattern!(r"\{(\w+)").captures_iter(text).map(|place| place[1].to_owned()).collect()
        };
        for path in sources().iter().filter(|path| path.ends_with(FILE)) {
            for (key, texts) in Catalogue::parse(&read_to_string(path).unwrap()).0 {
                assert_eq!(places(&texts[&Lang::En]), places(&texts[&Lang::Fi]), "{key}");
            }
        }
    }

    #[test]
    fn each_catalogue_holds_exactly_the_messages_that_its_module_uses() {
        let (mut held, mut used) = (BTreeSet::new(), BTreeSet::new());
        for path in sources() {
            let source = read_to_string(&path).unwrap_or_default();
            let nearest = path.ancestors().map(|at| at.join(FILE)).find(|file| file.is_file());
            if path.ends_with(FILE) {
                let keys = Catalogue::parse(&source).0.into_keys();
                held.extend(keys.map(|key| (nearest.clone(), key)));
            }
            let calls = pattern!(r#"say!\(\s*[\w.]+,\s*"([\w-]+)""#).captures_iter(&source);
            used.extend(calls.map(|call| (nearest.clone(), call[1].to_owned())));
        }
        assert!(held.len() > 50);
        assert_eq!(held.symmetric_difference(&used).collect::<Vec<_>>(), Vec::<&(_, _)>::new());
    }
}
