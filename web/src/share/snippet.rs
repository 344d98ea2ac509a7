//! Markup that embeds a workspace. Whatever the script holds stays text in it.

use mergescope_engine::inspect::saved::Saved;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Html,
    Markdown,
    Iframe,
}

impl Kind {
    pub const ALL: [(Self, &str); 3] = [(Self::Html, "HTML"), (Self::Markdown, "Markdown"), (Self::Iframe, "iframe")];

    pub fn advice(self) -> &'static str {
        match self {
            Self::Html => "For any page. One script tag serves all its figures, and the SQL stays readable without it.",
            Self::Markdown => {
                "For docs tools such as MkDocs and mdBook. The script turns marked code blocks into figures."
            }
            Self::Iframe => "For sites that allow no scripts of your own.",
        }
    }
}

/// `assets` is the address of the folder that holds the package's files. Nothing if an iframe's link would be too long.
pub fn write(kind: Kind, saved: &Saved, assets: &str) -> Option<String> {
    let (assets, step) = (escape(assets), saved.step);
    Some(match kind {
        Kind::Html => {
            let (setup, script) = (escape(&saved.setup).replace('"', "&quot;"), escape(saved.script.trim()));
            format!(
                "<script type=\"module\" src=\"{assets}mergescope.js\"></script>\n\
                 <merge-scope step=\"{step}\" setup=\"{setup}\"><pre>\n{script}\n</pre></merge-scope>"
            )
        }
        Kind::Markdown => {
            let text = saved.to_text();
            let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!(
                "<script defer src=\"{assets}classic.js\"></script>\n\n\
                 {fence}sql\n-- mergescope step={step}\n{}\n{fence}",
                text.trim_end()
            )
        }
        Kind::Iframe => format!(
            "<iframe title=\"Mergescope\" width=\"100%\" height=\"760\" frameborder=\"0\"\n  \
             src=\"{assets}embed.html#{}\"></iframe>",
            saved.to_link()?
        ),
    })
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_cannot_leave_its_snippet() {
        let (setup, script) = ("SELECT \"a\";".into(), "SELECT '</pre>&';\n\nSELECT '\n```\n<b>';".into());
        let saved = Saved { setup, script, step: 2, ..Saved::default() };
        let html = write(Kind::Html, &saved, "/").unwrap();
        assert!(html.contains("setup=\"SELECT &quot;a&quot;;\"><pre>\nSELECT '&lt;/pre>&amp;';\n\nSELECT"), "{html}");
        assert!(write(Kind::Markdown, &saved, "/").unwrap().ends_with("'\n```\n<b>';\n````"));
    }
}
