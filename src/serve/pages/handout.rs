//! An exercise's handout as HTML that runs nothing and loads nothing from elsewhere.

use askama::filters::{Safe, urlencode, urlencode_strict};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::assignment::{Inventory, Role};
use crate::files::{self, ReadBlob, split_extension};
use crate::serve::MESSAGES;
use crate::serve::exercises::Edition;
use crate::text::catalogue::{Lang, say};
use crate::text::pattern;

/// The main handout in `lang`, if there is one. `root` leads from the page to the course's address.
pub fn html(edition: &Edition, root: &str, lang: Lang) -> Option<Safe<String>> {
    let (path, blob) = edition.whole.inventory.handout(lang)?;
    let handouts = edition.whole.inventory.with_role(&Role::Handout);
    let address_of = |name: &str| {
        let name = files::join(files::parent(&path), name.trim_start_matches("./"));
        let (Ok(exercise), Ok(file)) = (urlencode_strict(&edition.name), urlencode(&name));
        handouts.contains_key(&name).then(|| format!("{root}handout/{exercise}/{file}"))
    };
    let markdown = match Inventory::is_plain_text(&path) {
        true => blob.text().ok()?,
        false => format!("[{}](<{}>)", say!(lang, "open-handout"), files::file_name(&path)),
    };
    let is_markdown =
        !Inventory::is_plain_text(&path) || split_extension(&path).1.eq_ignore_ascii_case("md");
    // An author's comment is not meant to be read.
    let uncommented = pattern!(r"(?s)<!--.*?-->").replace_all(&markdown, "");
    let events = if is_markdown {
        tamed(&uncommented, address_of)
    } else {
        let block = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
        vec![block, Event::Text(markdown.as_str().into()), Event::End(TagEnd::CodeBlock)]
    };
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // What scrolls must be reached by keyboard.
    Some(Safe(html.replace("<pre>", "<pre tabindex=\"0\">")))
}

/// The parts of `markdown`, with its own HTML as text. A link leads to the web or to a file that has
/// an address, a picture must be such a file, and of any other only the words stay.
fn tamed<'a>(markdown: &'a str, address_of: impl Fn(&str) -> Option<String>) -> Vec<Event<'a>> {
    let lowered = |level| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let (mut events, mut is_kept) = (Vec::new(), Vec::new());
    for mut event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let is_link = matches!(event, Event::Start(Tag::Link { .. }));
        match &mut event {
            Event::Html(text) | Event::InlineHtml(text) => event = Event::Text(text.clone()),
            Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                *level = lowered(*level)
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let is_web = is_link && pattern!(r"^(https?://|mailto:)").is_match(dest_url);
                let address =
                    if is_web { Some(dest_url.to_string()) } else { address_of(dest_url) };
                is_kept.push(address.is_some());
                let Some(address) = address else { continue };
                *dest_url = address.into();
            }
            Event::End(TagEnd::Link | TagEnd::Image) if is_kept.pop() == Some(false) => continue,
            _ => {}
        }
        events.push(event);
    }
    events
}

/// One of the files of an exercise's handout. No other file of the assignment is served.
pub fn handout_file(edition: &Edition, path: &str) -> Option<Response> {
    let bytes = edition.whole.inventory.with_role(&Role::Handout).get(path)?.bytes().ok()?;
    let media_type = match split_extension(path).1.to_lowercase().as_str() {
        "pdf" => "application/pdf",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Some(([(header::CONTENT_TYPE, media_type)], bytes).into_response())
}
