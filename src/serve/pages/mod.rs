//! The pages that students and A+ get. The templates escape every value.

mod handout;

use askama::Template;
use askama::filters::Safe;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

pub use self::handout::handout_file;
use super::MESSAGES;
use super::denial::Denial;
use super::exercises::{Edition, Offering};
use super::service::GradingService;
use crate::class::html::prose::prose;
use crate::class::html::result::{RESULT_STYLE, ResultView};
use crate::class::store::Details;
use crate::limits::MEGABYTE;
use crate::text::catalogue::{Lang, say};
use crate::text::json_name;

/// What every page has around it.
struct PageFrame<'a> {
    title: &'a str,
    /// The way from the page to the course's address.
    root: &'a str,
    lang: Lang,
}

impl PageFrame<'_> {
    /// The code of each other language, with its name in itself.
    fn other_languages(&self) -> Vec<(String, String)> {
        let others = Lang::ALL.into_iter().filter(|lang| *lang != self.lang);
        others.map(|lang| (json_name(lang), say!(lang, "language"))).collect()
    }
}

#[derive(Template)]
#[template(path = "served-course.html")]
struct CourseListPage<'a> {
    frame: PageFrame<'a>,
    /// Each round's name, with the exercises that are in service.
    rounds: Vec<(&'a str, Vec<&'a Edition>)>,
}

#[derive(Template)]
#[template(path = "served-exercise.html")]
struct ExercisePage<'a> {
    frame: PageFrame<'a>,
    edition: &'a Edition,
    course_title: Option<String>,
    handout: Option<Safe<String>>,
    megabytes: usize,
}

#[derive(Template)]
#[template(path = "served-report.html")]
struct ReportPart<'a> {
    view: ResultView<'a>,
    news: &'a [String],
    lang: Lang,
}

#[derive(Template)]
#[template(path = "aplus-exercise.html")]
struct AplusExercisePage<'a> {
    title: &'a str,
    handout: Option<Safe<String>>,
    post_url: Option<&'a str>,
    lang: Lang,
}

#[derive(Template)]
#[template(path = "aplus-answer.html")]
struct AplusAnswerPage<'a> {
    tags: &'a [(&'a str, String)],
    feedback: &'a str,
}

fn page(template: impl Template) -> Response {
    template.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

/// The list of a course's exercises. `root` leads from the page to the course's address.
pub fn course(offering: &Offering, root: &str, lang: Lang) -> Response {
    let in_service = |names: &[String]| {
        names.iter().filter_map(|name| offering.editions.get(name).map(|one| &**one)).collect()
    };
    let rounds = offering.rounds.iter().map(|(name, names)| (name.as_str(), in_service(names)));
    let frame = PageFrame { title: offering.title.as_deref().unwrap_or_default(), root, lang };
    page(CourseListPage { frame, rounds: rounds.collect() })
}

/// An exercise's handout, and the form that checks a program.
pub fn exercise(service: &GradingService, edition: &Edition, root: &str, lang: Lang) -> Response {
    page(ExercisePage {
        frame: PageFrame { title: edition.whole.title(lang), root, lang },
        edition,
        course_title: service.offering.borrow().title.clone(),
        handout: handout::html(edition, root, lang),
        megabytes: service.options.upload_megabytes,
    })
}

/// A result, after the `news` since the last try, as a part of the exercise's page.
pub fn report(details: &Details, news: &[String]) -> String {
    let view = ResultView::for_student(&details.result, &details.sources);
    ReportPart { view, news, lang: details.result.lang }.to_string()
}

/// The handout and the form that A+ shows. The form is sent to `post_url`.
pub fn aplus_exercise(edition: &Edition, post_url: Option<&str>, lang: Lang) -> Response {
    let handout = handout::html(edition, "../", lang);
    page(AplusExercisePage { title: edition.whole.title(lang), handout, post_url, lang })
}

/// The answer to a submission: the meta `tags` that A+ reads, and the HTML that it shows.
pub fn aplus_answer(tags: &[(&str, String)], feedback: &str) -> Response {
    page(AplusAnswerPage { tags, feedback })
}

/// A style sheet or the script.
pub fn asset(name: &str) -> Response {
    let (media_type, text) = match name {
        "result.css" => ("text/css; charset=utf-8", RESULT_STYLE),
        "check.css" => ("text/css; charset=utf-8", include_str!("check.css")),
        "check.js" => ("text/javascript; charset=utf-8", include_str!("check.js")),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(header::CONTENT_TYPE, media_type)], text).into_response()
}

impl ExercisePage<'_> {
    fn most_bytes(&self) -> u64 {
        self.megabytes as u64 * MEGABYTE
    }

    fn too_large(&self) -> String {
        Denial::TooLarge { megabytes: self.megabytes }.message(self.frame.lang)
    }
}
