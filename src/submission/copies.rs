//! Earlier versions that a student has put aside in a folder such as `old`.

use std::collections::BTreeSet;

use super::names::undecorated;
use crate::files::{Tree, parent};
use crate::text::pattern;

/// The files in such a folder that have a namesake outside all such folders.
pub(super) fn earlier_copies(tree: &Tree) -> BTreeSet<&str> {
    let aside = pattern!(
        r"(?i)(^|[/ _.-])(old|older|backups?|bak|bkp|archived?|previous|vanhat?|varmuuskopiot?)\d*($|[/ _.-])"
    );
    let (put_aside, present): (Vec<&str>, Vec<&str>) =
        tree.keys().map(String::as_str).partition(|path| aside.is_match(parent(path)));
    let names = BTreeSet::from_iter(present.into_iter().map(undecorated));
    put_aside.into_iter().filter(|path| names.contains(&undecorated(path))).collect()
}
