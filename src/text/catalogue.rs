//! The messages that students read, one catalogue for each language, in `locales/`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    /// English
    #[default]
    En,
    /// Finnish
    Fi,
}

type Catalogue = BTreeMap<String, String>;

fn parse(source: &str) -> Catalogue {
    toml::from_str(source).expect("a valid catalogue")
}

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| parse(include_str!("locales/en.toml")));
static FINNISH: LazyLock<Catalogue> = LazyLock::new(|| parse(include_str!("locales/fi.toml")));

impl Lang {
    pub fn of_locale() -> Self {
        let variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
        let locale =
            variables.filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty());
        match locale.as_deref().and_then(|locale| locale.split(['_', '.', '-']).next()) {
            Some("fi") => Self::Fi,
            _ => Self::En,
        }
    }

    /// The message `key` with its `{name}` places filled. Values are never searched for places.
    pub fn say(self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let catalogue = match self {
            Self::En => &ENGLISH,
            Self::Fi => &FINNISH,
        };
        let template = catalogue.get(key).map_or(key, String::as_str);
        let mut parts = template.split('{');
        let mut message = parts.next().unwrap_or_default().to_owned();
        for (place, rest) in parts.filter_map(|part| part.split_once('}')) {
            let value = values.iter().find(|(name, _)| *name == place);
            debug_assert!(value.is_some(), "{key} needs {place}");
            message.extend(value.map(|(_, value)| value.to_string()));
            message.push_str(rest);
        }
        message
    }
}

/// `say!(lang, "key", name = value, ...)`
macro_rules! say {
    ($lang:expr, $key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $lang.say($key, &[$((stringify!($name), &$value as &dyn std::fmt::Display)),*])
    };
}
pub(crate) use say;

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

    use super::*;
    use crate::text::pattern;

    #[test]
    fn every_language_has_every_message_with_the_same_places() {
        fn places(catalogue: &Catalogue) -> BTreeMap<&String, BTreeSet<&str>> {
            let of =
                |text| pattern!(r"\{\w+\}").find_iter(text).map(|place| place.as_str()).collect();
            catalogue.iter().map(|(key, text)| (key, of(text))).collect()
        }
        assert_eq!(places(&ENGLISH), places(&FINNISH));
    }

    #[test]
    fn the_catalogue_holds_exactly_the_messages_in_use() {
        let mut used = BTreeSet::new();
        for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
            let path = entry.unwrap().path().to_owned();
            if path.is_file() && !path.ends_with("catalogue.rs") {
                let source = std::fs::read_to_string(path).unwrap_or_default();
                let calls = pattern!(r#"say!\(\s*[\w.]+,\s*"([\w-]+)""#).captures_iter(&source);
                used.extend(calls.map(|call| call[1].to_owned()));
            }
        }
        assert_eq!(used, ENGLISH.keys().cloned().collect());
    }
}
