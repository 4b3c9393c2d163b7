//! A file that the user has dropped on the page, or picked from disk.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChosenFile {
    /// The file's name, after its folders if a whole folder was chosen.
    pub path: String,
    /// None where it is too large, or can't be read.
    pub bytes: Option<Vec<u8>>,
}

#[cfg(test)]
impl ChosenFile {
    pub fn with_text(path: &str, text: &str) -> Self {
        Self {
            path: path.into(),
            bytes: Some(text.into()),
        }
    }

    pub fn unreadable(path: &str) -> Self {
        Self {
            path: path.into(),
            bytes: None,
        }
    }
}
