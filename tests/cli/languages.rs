//! Finding, building and starting programs in each language.
