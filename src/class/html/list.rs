//! `report/class.js`: what the list of students is filtered and sorted by. A student's page needs
//! it too, to find the next student.

use serde::Serialize;

use super::badge::Badge;
use super::marking;
use crate::class::common_faults::CommonFault;
use crate::class::overrides::Overrides;
use crate::class::results::Student;
use crate::class::standing::Standing;
use crate::points::Points;
use crate::text::visible;

/// One student of the list. The texts are safe to show.
#[derive(Serialize)]
struct ListedStudent {
    key: String,
    name: String,
    id: String,
    score: Option<Points>,
    status: &'static str,
    note: String,
    /// The filters that the student passes.
    tags: Vec<&'static str>,
}

/// The filters of the list that a student passes.
pub fn tags(student: &Standing) -> Vec<&'static str> {
    let result = &student.result;
    let is_graded = result.score.is_some();
    let filters = [
        ("all", true),
        ("graded", is_graded),
        ("passed", result.pass_mark_reached),
        ("below", is_graded && !result.pass_mark_reached),
        ("needs-look", student.needs_a_look()),
        ("unmarked", student.awaits_marking()),
        ("missing", student.handed_in_nothing()),
        ("late", student.is_late()),
        ("decided", result.overridden.is_some() || !result.repriced.is_empty()),
        ("looked-at", student.looked_at),
    ];
    filters.into_iter().filter(|(_, passes)| *passes).map(|(tag, _)| tag).collect()
}

fn listed((standing, student): (&Standing, &Student)) -> ListedStudent {
    ListedStudent {
        key: standing.key(),
        name: visible::line(&student.name),
        id: visible::line(&student.id),
        score: student.score,
        status: Badge::of(standing).word(),
        note: visible::line(&student.remark().replace('\n', " ")),
        tags: tags(standing),
    }
}

/// The script's text. `class` and `students` are in the same order.
pub fn script(
    class: &[Standing],
    students: &[Student],
    faults: &[CommonFault],
    overrides: &Overrides,
) -> String {
    let students: Vec<ListedStudent> = class.iter().zip(students).map(listed).collect();
    let fault = |fault: &CommonFault| {
        let mut names: Vec<&str> = fault.parts.iter().map(|part| part.key).collect();
        names.push(fault.name());
        serde_json::json!({
            "names": names,
            "title": visible::line(&fault.title()),
            "students": Vec::from_iter(fault.losses.keys()),
        })
    };
    let faults: Vec<_> = faults.iter().map(fault).collect();
    let comments = marking::reusable_comments(overrides);
    let class = serde_json::json!({ "students": students, "faults": faults, "comments": comments });
    format!("const CLASS = {class};\n")
}
