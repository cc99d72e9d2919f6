//! Names a result's files as GitHub does: by their paths from the root of the repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::files;
use crate::result::Graded;

/// The path of each file that `result` names and that is on disk, which one in an archive is not.
pub fn paths(result: &Graded, submission: Option<&Path>) -> BTreeMap<String, String> {
    let mut paths = BTreeMap::new();
    let Some(program) = &result.program else { return paths };
    let folder = submission.filter(|path| path.is_dir()).unwrap_or(Path::new(""));
    let Ok(main) = folder.join(&program.file).canonicalize() else { return paths };
    let Some(root) = root(&main) else { return paths };
    let mut add = |name: &str, path: &Path| {
        if path.starts_with(&root) {
            paths.insert(name.to_owned(), files::key(path, &root));
        }
    };
    add(&program.file, &main);
    for at in result.findings.iter().filter_map(|finding| finding.location.as_ref()) {
        // A location is given from the top of the program, which is at or above its main file.
        let mut places = main.ancestors().skip(1).map(|folder| folder.join(&at.file));
        if let Some(path) = places.find(|path| path.is_file()) {
            add(&at.file, &path);
        }
    }
    paths
}

/// The checkout that holds `file`, or else the job's workspace, or else the current folder.
fn root(file: &Path) -> Option<PathBuf> {
    if let Some(checkout) = file.ancestors().find(|folder| folder.join(".git").exists()) {
        return Some(checkout.to_owned());
    }
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let workspace = workspace.and_then(|folder| folder.canonicalize().ok());
    workspace.filter(|folder| file.starts_with(folder)).or(Path::new(".").canonicalize().ok())
}
