//! The names that a job's name shows of its cell, which GitHub may have cut.

use crate::catalog::device_label;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShownNames {
    pub model: ShownName,
    pub config: ShownName,
    /// As `name+variant`.
    pub device: ShownName,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum ShownName {
    Whole(String),
    /// Only this start of the name is left.
    CutShort(String),
    /// The name was cut off, or the matrix doesn't have it.
    #[default]
    Absent,
}

impl ShownName {
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole(_))
    }

    /// Whether what is shown could be this name. An absent one could be any.
    pub fn fits(&self, name: &str) -> bool {
        match self {
            Self::Whole(whole) => name == whole,
            Self::CutShort(start) => name.starts_with(start),
            Self::Absent => true,
        }
    }

    /// Whether the two could show one name.
    pub fn may_be(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, _) | (_, Self::Absent) => true,
            (Self::Whole(name), shown) | (shown, Self::Whole(name)) => shown.fits(name),
            (Self::CutShort(a), Self::CutShort(b)) => a.starts_with(b) || b.starts_with(a),
        }
    }

    /// The name for people, with `…` where it was cut.
    pub fn label(&self) -> Option<String> {
        match self {
            Self::Whole(whole) => Some(whole.clone()),
            Self::CutShort(start) => Some(format!("{start}…")),
            Self::Absent => None,
        }
    }

    /// What this device and a variant show of `device+variant`.
    pub(super) fn with_variant(self, variant: Self) -> Self {
        match (self, variant) {
            (Self::Whole(device), Self::Whole(variant)) => {
                Self::Whole(device_label(&device, &variant))
            }
            (Self::Whole(device), Self::CutShort(start)) => {
                Self::CutShort(format!("{device}+{start}"))
            }
            (device, _) => device,
        }
    }
}
