//! Grade sheets.

use crate::support::*;

fn fill(files: &[(&str, &str)], sheet: impl AsRef<[u8]>, options: &str) -> (Ran, Vec<u8>) {
    let desk = Desk::with_double();
    let ran = desk
        .zip("d.zip", files)
        .write("sheet.csv", sheet)
        .run(&format!("grade double d.zip --out r --no-sandbox --gradebook sheet.csv {options}"));
    (ran, std::fs::read(desk.path("r/gradebook.csv")).unwrap_or_default())
}

#[track_caller]
fn assert_filled(files: &[(&str, &str)], sheet: &str, options: &str, expected: &str) -> Ran {
    let (ran, filled) = fill(files, sheet, options);
    assert_eq!(String::from_utf8(filled).unwrap(), expected, "{}", ran.err);
    ran
}

fn feedback_names(desk: &Desk) -> Vec<String> {
    let file = std::fs::File::open(desk.path("r/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let name =
        |index| String::from_utf8_lossy(zip.by_index(index).unwrap().name_raw()).into_owned();
    (0..count).map(name).collect()
}

#[test]
fn canvas_is_scaled_and_other_cells_are_left_alone() {
    let sheet = |a: &str, b: &str| {
        format!(
            "Student,ID,SIS User ID,Section,Quiz (1),Lab (2),Current Score\n,,,,Manual Posting,,\n    Points Possible,,,,5.00,15.00,(read only)\n\
             \"A, Student\",4001,X1,S,4002,{a},75.00\n\"B, Student\",4002,X2,S,,{b},\n\"C, Student\",4003,X3,S,,9.00,\n\"D, Student\",4004,X4,S,,EX,\n"
        )
    };
    let files = [
        ("astudent_4001_1_a.py", RIGHT),
        ("bstudent_4002_2_a.py", HALF_RIGHT),
        ("dstudent_4004_3_a.py", RIGHT),
        ("cstudent_5000_4_a.py", RIGHT),
    ];
    fill(&files, sheet("", "1.00"), "").0.exits(2).says("--grade-column");
    let ran =
        assert_filled(&files, &sheet("", "1.00"), "--grade-column 'Lab (2)'", &sheet("15", "7.5"));
    ran.exits(1).says("(5000): not on the grade sheet").says("C, Student (4003)").says("says EX");
}

#[test]
fn a_moodle_group_is_joined_by_its_name_not_by_its_number() {
    let sheet = |grade: &str| {
        let rows = [(55, "Other", ""), (56, "Team 1", grade), (57, "Team 1", grade)];
        let rows = rows.map(|(id, group, grade)| {
            format!("Teilnehmer/in{id},Student {id},{group},{grade},\"6,00\",Ja,-\n")
        });
        format!(
            "ID,Vollständiger Name,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt geändert (Bewertung)\n{}",
            rows.concat()
        )
    };
    let desk = Desk::with_double();
    desk.zip("d.zip", &[("Team 1_55_assignsubmission_file/a.py", HALF_RIGHT)])
        .write("sheet.csv", sheet(""));
    desk.run("grade double d.zip --out r --no-sandbox --gradebook sheet.csv")
        .exits(0)
        .says("The ids of groups and of participants collide (55)");
    assert_eq!(desk.read("r/gradebook.csv"), sheet("3"));
    assert_eq!(feedback_names(&desk), ["Team 1_55_assignsubmission_file/feedback.txt"]);

    // The folders of an older release, which looks feedback up among the participants.
    desk.zip("d.zip", &[("Team 1_55_assignsubmission_file_/a.py", HALF_RIGHT)]);
    desk.run("grade double d.zip --out r --no-sandbox --gradebook sheet.csv").exits(0);
    let to = |id| format!("Team 1_{id}_assignsubmission_file_/feedback.txt");
    assert_eq!(feedback_names(&desk), [to(56), to(57)]);

    // The participant with the group's number is somebody else, in the overrides too.
    desk.run("review r score 55 2 --reason Appeal").exits(0);
    assert_eq!(desk.read("r/gradebook.csv"), sheet("6"));
}

#[test]
fn blackboards_utf16_stays_utf16() {
    let sheet = |grade: &str| {
        let text = format!(
            "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab [Total Pts: 10 Score] |123\"\r\n\"Ä\"\t\"Student\"\t\"a1\"\t\"{grade}\"\r\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    assert_eq!(
        fill(&[("Lab_a1_attempt_2031-02-03-14-05-06_a.py", HALF_RIGHT)], sheet(""), "").1,
        sheet("5")
    );
}

#[test]
fn a_roster_is_matched_by_id_then_by_a_name_that_is_unique() {
    let files = [("s1.py", RIGHT), ("Student B.py", HALF_RIGHT), ("Twin.py", RIGHT)];
    let expected = "id,name,Score\ns1,'=1+1,2\ns2,\"B, Student\",1\ns3,Twin,\ns4,Twin,\n";
    assert_filled(&files, "id,name\ns1,=1+1\ns2,\"B, Student\"\ns3,Twin\ns4,Twin\n", "", expected)
        .exits(1)
        .says("more than one row");
    assert_filled(&files[..2], "s1\ns2\n", "", "s1,2\ns2,\n").says("Handed in nothing (1)");
}

#[test]
fn titles_totals_and_moved_columns_do_not_mislead() {
    let sheet = |grade: &str| {
        let rows = format!(
            "Student A,{grade},Participant 1,8.00\nStudent B,n/a,Participant 2,8.00\nTotal,,,16.00\n"
        );
        format!("Lab 1\nExported,2031\n\nFull name,Grade,Identifier,Maximum grade\n{rows}")
    };
    let files = [("Student A_1_assignsubmission_file/a.py", HALF_RIGHT)];
    assert_filled(&files, &sheet(""), "", &sheet("4")).exits(0).says("1 of 2 students");
}

#[test]
fn a_sheet_that_cannot_be_filled_is_refused_before_grading() {
    for (sheet, message) in [
        ("", "it is empty"),
        ("PK\x03\x04", "Save it as CSV"),
        ("id,name\n1,\"open\n", "never closed"),
        (
            "Identifier,Full name,Grade,Scale,Last modified\nParticipant 1,A,,\"Fail,Pass\",-\n",
            "A scale cannot be filled in",
        ),
    ] {
        let ran = fill(&[("a.py", RIGHT)], sheet, "").0.exits(2).says("sheet.csv").says(message);
        assert!(!ran.err.contains("Found"));
    }
}

#[test]
fn moodles_default_group_is_graded_and_a_teachers_comment_is_kept() {
    let sheet = |first: &str, second: &str| {
        format!(
            "Identifier,Status,Group,Grade,Maximum grade,Feedback comments\n\
             Participant 1,Submitted - 2 hours late,Q&A: <b>1</b>,{first},2.00,- good names\n\
             Participant 2,Submitted,Default group,{second},2.00,=)\n\
             Participant 3,No submission,Blue,,2.00,\n"
        )
    };
    let files = [
        ("Qamp;A 1_2_assignsubmission_file/a.py", HALF_RIGHT),
        ("Default group_assignsubmission_file/a.py", RIGHT),
    ];
    assert_filled(&files, &sheet("", ""), "", &sheet("1", "2"))
        .exits(0)
        .says("Moodle takes no feedback file for \"Default group\"")
        .says("Handed in late (1)\n  - Qamp;A 1 (2)")
        .says("Handed in nothing (1)\n  - Participant 3 (3)");
}

#[test]
fn a_moodle_number_does_not_fill_a_strangers_row() {
    let files = [("Student A_1_assignsubmission_file/a.py", RIGHT)];
    let worksheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Student B,,2.00\n";
    assert_filled(&files, worksheet, "", worksheet).exits(1).says("another name for this number");
    let roster = "id,name\n1,Student B\n2,Student A\n";
    assert_filled(&files, roster, "", "id,name,Score\n1,Student B,\n2,Student A,2\n").exits(0);
}

#[test]
fn the_others_of_a_canvas_group_are_not_called_missing() {
    let sheet = |grade: &str| {
        format!(
            "Student,ID,Section,Lab (2)\n    Points Possible,,,2.00\n\"A, Student\",4001,S,{grade}\n\"B, Student\",4002,S,\n"
        )
    };
    let ran = assert_filled(&[("teamred_4001_9001_a.py", RIGHT)], &sheet(""), "", &sheet("2"));
    let ran = ran.exits(1).says("B, Student (4002): Canvas names only one member");
    assert!(!ran.out.contains("Handed in nothing"));
}

#[test]
fn a_student_who_needs_a_look_outlasts_a_later_download_and_an_undone_score_is_noticed() {
    let desk = Desk::with_double();
    let first =
        [("a_4001_1_a.py", RIGHT), ("b_4002_2_one.py", RIGHT), ("b_4002_3_two.py", HALF_RIGHT)];
    desk.zip("first.zip", &first).zip("later.zip", &[("a_4001_4_a.py", HALF_RIGHT)]);
    desk.run("grade double first.zip --out r --no-sandbox").exits(1);
    desk.run("grade double later.zip --out r --no-sandbox").exits(1).says("4002");
    desk.run("grade double first.zip --out r --no-sandbox --allow-older")
        .says("back to an older one");

    desk.run("review r score 4002 2 --reason 'The first file'").exits(0);
    desk.write("sheet.csv", "Student,ID,Lab (2)\n    Points Possible,,2.00\nA,4001,2\nB,4002,2\n");
    desk.run("grade double later.zip --out r --no-sandbox --gradebook sheet.csv").exits(0);
    desk.run("review r undo score 4002").says("the grade sheet still says 2");
}

#[test]
fn moodles_late_mark_is_read_in_any_language() {
    let files = ["One_1", "Two_2", "Three_3"]
        .map(|who| (format!("{who}_assignsubmission_file/a.py"), RIGHT));
    for (headings, submitted, late, extension) in [
        (
            "Identifier,Full name,Status,Grade,Maximum",
            "Submitted",
            "2 days late",
            "Extension granted until: 3 May 2031",
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung",
            "Abgegeben",
            "2 Tage später",
            "Verlängert bis: 3. Mai 2031",
        ),
        (
            "Identifiant,Nom complet,Statut,Note,Note maximale",
            "Remis",
            "En retard de 2 jours",
            "Prolongation : 3 mai 2031",
        ),
        (
            "Kimlik,Tam ad,Durum,Not,En yüksek not",
            "Gönderildi",
            "2 gün geç",
            "Ek süre: 3 Mayıs 2031",
        ),
    ] {
        let desk = Desk::with_double();
        let sheet = format!(
            "{headings},Open\nPerson 1,One,{submitted} - {late},,10,-\nPerson 2,Two,{submitted},,10,-\nPerson 3,Three,{submitted} - {extension},,10,-\n"
        );
        let line = "grade double d.zip --out r --no-sandbox --gradebook sheet.csv";
        desk.zip("d.zip", &files)
            .write("sheet.csv", sheet)
            .run(line)
            .exits(0)
            .says("Handed in late (1)\n  - One (1)");
    }
}
