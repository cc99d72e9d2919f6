//! Classroom's commands have the network and `sudo`, and ours have neither.

use crate::files::{ReadBlob, Tree};
use crate::text::pattern;

/// `line` with `true` for each command that installs something, or why it cannot be run here.
pub(super) fn offline(
    line: &str,
    repository: &Tree,
    warnings: &mut Vec<String>,
) -> Result<String, String> {
    if line.contains("${{") {
        return Err("`${{ }}` is not supported. Write the value itself".to_owned());
    }
    let installs = pattern!(
        r"(?m)((?:^|[;&|(])[ \t]*)((?:sudo\s+(?:-\S+\s+)*)?(?:\w+=\S*\s+)*(?:python[\d.]*\s+-m\s+)?(pip3?|apt|apt-get|npm|yarn|gem|bundle|conda|brew)\s+(?:-\S+\s+)*(?:install|update|upgrade|ci|i)\b(?:>&|&>|[^;&|\n)])*)"
    );
    let line = line.replace("\r\n", "\n").replace("\\\n", " ");
    for install in installs.captures_iter(&line) {
        let command = install[2].trim();
        if ["npm", "yarn"].contains(&&install[3]) && has_dependencies(repository) {
            let advice = "Install the test runner on this machine, name it in the command, and take it out of package.json";
            return Err(format!(
                "`{command}` must download packages, and the sandbox has no network. {advice}"
            ));
        }
        let warning = format!(
            "`{command}` is not run, since the sandbox has no network. Install that beforehand"
        );
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    let rest = installs.replace_all(&line, "${1}true ").into_owned();
    let needs_more = pattern!(
        r"(?m)(?:^|[;&|(])[ \t]*(sudo|curl|wget|docker|git\s+clone|mvnw?|gradle|\./(?:gradlew|mvnw))(?:\s|$)"
    );
    match needs_more.captures(&rest) {
        Some(found) => Err(format!(
            "`{}` needs the network or rights that the sandbox does not give. Put what it fetches in the repository, and write the command without it",
            &found[1]
        )),
        None => Ok(rest),
    }
}

fn has_dependencies(repository: &Tree) -> bool {
    let package = repository.get("package.json").and_then(|blob| blob.text().ok());
    package.is_some_and(|text| pattern!(r#"ependencies"\s*:\s*\{\s*""#).is_match(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_installing_is_left_out() {
        let offline = |line| offline(line, &Tree::new(), &mut Vec::new());
        for (line, rest) in [
            ("sudo apt-get install -y a; make", "true ; make"),
            ("sudo -H pip3 install a \\\n b 2>&1\nmake all", "true \nmake all"),
            ("cd a && python3 -m pip install -r b.txt && make", "cd a && true && make"),
            ("make install", "make install"),
        ] {
            assert_eq!(offline(line).as_deref(), Ok(rest));
        }
        assert!(offline("make && wget x").unwrap_err().starts_with("`wget` needs the network"));
    }
}
