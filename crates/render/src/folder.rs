//! The output folder. Other runs may be writing to it, so a file appears under its name whole or not at all.

use reelwright_spec::{Code, Diagnostic};
use std::io::Write;
use std::path::Path;

pub struct Folder<'a>(&'a Path);

impl Folder<'_> {
    pub fn create(path: &Path) -> Result<Folder<'_>, Box<Diagnostic>> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        std::fs::create_dir_all(path).map(|()| Folder(path)).map_err(|error| unwritable(path, &error))
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Box<Diagnostic>> {
        let path = self.0.join(name);
        // Made with `File`, so that it gets the permissions that the user's umask asks for.
        let open = |temporary: &Path| std::fs::File::create_new(temporary);
        let written = tempfile::Builder::new().prefix(".reelwright-").suffix(".part").make_in(self.0, open).and_then(
            |mut file| {
                file.write_all(contents)?;
                file.persist(&path).map_err(|failure| failure.error)
            },
        );
        written.map(drop).map_err(|error| unwritable(&path, &error))
    }
}

fn unwritable(path: &Path, error: &std::io::Error) -> Box<Diagnostic> {
    let problem =
        Diagnostic::new(Code::Unwritable, "/output/dir", format!("cannot write `{}`: {error}", path.display()));
    problem.with_help("check the folder's permissions and free space, or choose another with `--out`").into()
}
