//! The page's three views.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Request,
    Run,
    Results,
}

impl Screen {
    pub const ALL: [Self; 3] = [Self::Request, Self::Run, Self::Results];

    /// Any unknown name opens the request.
    pub fn named(name: &str) -> Self {
        let named = Self::ALL.into_iter().find(|screen| screen.name() == name);
        named.unwrap_or(Self::Request)
    }

    /// The value of `view` in a link.
    pub fn name(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Run => "run",
            Self::Results => "results",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Request => "Request",
            Self::Run => "Run",
            Self::Results => "Results",
        }
    }
}

#[test]
fn a_name_opens_its_own_view_and_an_unknown_one_the_first() {
    for screen in Screen::ALL {
        assert_eq!(Screen::named(screen.name()), screen);
    }
    assert_eq!(Screen::named("nope"), Screen::Request);
}
