//! `autograding.json`, Classroom's older file.

use serde::Deserialize;

use super::{Written, wanted};

#[derive(Deserialize)]
struct Tests {
    tests: Vec<Test>,
}

/// Classroom writes an unset field as `""` or `null`.
#[derive(Deserialize)]
struct Test {
    name: String,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    /// In minutes.
    timeout: Option<f64>,
    points: Option<f64>,
}

/// Its tests. A mistake is written to follow the file's name.
pub(super) fn read(source: &str) -> Result<Vec<Written>, String> {
    let Tests { tests } =
        serde_json::from_str(source).map_err(|cause| format!(":{}: {cause}", cause.line()))?;
    tests.into_iter().map(written).collect()
}

fn written(test: Test) -> Result<Written, String> {
    let (input, output) = (test.input.unwrap_or_default(), test.output.unwrap_or_default());
    let comparison = test.comparison.filter(|word| !word.is_empty());
    // As in Classroom, the output does not matter where there is neither input nor output.
    let output = (!input.is_empty() || !output.is_empty())
        .then(|| wanted(comparison.as_deref().unwrap_or("included"), "included", &output))
        .transpose()
        .map_err(|mistake| format!(": in `{}`, {mistake}", test.name))?;
    Ok(Written {
        name: test.name,
        setup: test.setup.unwrap_or_default(),
        run: test.run,
        input,
        output,
        minutes: test.timeout.filter(|minutes| *minutes != 0.0).unwrap_or(1.0),
        points: Some(test.points.unwrap_or_default()),
    })
}
