//! The text of one of a job's own scripts, and where in the job it was written.

use reelwright_spec::{Code, Diagnostic};

pub struct Source {
    /// The name by which sets and elements use it.
    pub id: String,
    /// The JSON Pointer of its entry in `documents.scripts`.
    pub path: String,
    pub text: String,
    pub form: SourceForm,
}

/// How a script's text was given, which decides where a fault in it is shown.
pub enum SourceForm {
    /// As one string in `source`.
    Text,
    /// As a list of lines in `source`.
    Lines,
    /// In a file of its own, which messages call `name`.
    File { name: String },
}

impl Source {
    /// A problem on a line of the script, counting from 1.
    pub(crate) fn problem_on(&self, line: usize, message: &str) -> Diagnostic {
        let message = format!("line {line} of the script `{}`: {message}", self.id);
        let problem_at =
            |key: &str| Diagnostic::new(Code::Script, format!("{}/{key}", self.path), &message);
        let line_index = line.saturating_sub(1);
        match &self.form {
            SourceForm::Text => problem_at("source"),
            SourceForm::Lines => problem_at(&format!("source/{line_index}")),
            SourceForm::File { name } => {
                let earlier_lines = self.text.split_inclusive('\n').take(line_index);
                let start = earlier_lines.map(str::len).sum();
                problem_at("file").placed(name, &self.text, start..self.text.len())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(form: SourceForm) -> Source {
        Source {
            id: "spin".into(),
            path: "/s".into(),
            text: "one\ntwo\nthree".into(),
            form,
        }
    }

    #[test]
    fn a_fault_is_placed_on_its_line_however_the_text_was_given() {
        assert_eq!(
            source(SourceForm::Text).problem_on(2, "bad").path,
            "/s/source"
        );
        assert_eq!(
            source(SourceForm::Lines).problem_on(2, "bad").path,
            "/s/source/1"
        );

        let in_file = source(SourceForm::File {
            name: "spin.rhai".into(),
        })
        .problem_on(3, "bad");
        assert_eq!(in_file.file.as_deref(), Some("spin.rhai"));
        assert_eq!(in_file.line, Some(3));
        assert_eq!(in_file.message, "line 3 of the script `spin`: bad");
    }
}
