//! The list of pages for search engines, in the format of sitemaps.org.

use minijinja::HtmlEscape;

use crate::emit::File;

pub(super) const PATH: &str = "sitemap.xml";

/// The protocol's limit for one file.
const MAX_ADDRESSES: usize = 50_000;

/// `pages` are from `root_url`. With too many for one file, sitemap.xml lists the files that list them.
pub(super) fn files(root_url: &str, pages: &[String]) -> Vec<File> {
    let list = |path: &str, outer: &str, inner: &str, hrefs: &[String]| {
        let root_url = HtmlEscape(root_url).to_string();
        let line = |href: &String| format!("<{inner}><loc>{root_url}{}</loc></{inner}>\n", HtmlEscape(href));
        let lines = String::from_iter(hrefs.iter().map(line)).replace("&#x2f;", "/");
        let start = format!("<{outer} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">");
        File::new(path, format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{start}\n{lines}</{outer}>\n"))
    };
    if pages.len() <= MAX_ADDRESSES {
        return vec![list(PATH, "urlset", "url", pages)];
    }
    // No code's page has a `~` within its name.
    let parts = pages.chunks(MAX_ADDRESSES).zip(1..);
    let mut files =
        Vec::from_iter(parts.map(|(part, number)| list(&format!("sitemap~{number}.xml"), "urlset", "url", part)));
    let paths = Vec::from_iter(files.iter().map(|file| file.path.clone()));
    files.push(list(PATH, "sitemapindex", "sitemap", &paths));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_pages_than_one_file_may_list_get_an_index() {
        let pages = Vec::from_iter((0..=MAX_ADDRESSES).map(|number| format!("{number}/")));
        let [first, second, index] = &files("https://a.example/", &pages)[..] else { panic!("three files") };
        assert_eq!(first.text.matches("<url>").count(), MAX_ADDRESSES);
        assert!(second.text.contains("<url><loc>https://a.example/50000/</loc></url>"));
        assert!(index.path == PATH && index.text.contains("<sitemap><loc>https://a.example/sitemap~2.xml</loc>"));
    }
}
