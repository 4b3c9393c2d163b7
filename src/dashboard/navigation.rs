//! The page's three views, and the tabs of the results view.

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultsTab {
    Overview,
    Compare,
    Fastest,
    Noise,
}

impl ResultsTab {
    pub const ALL: [Self; 4] = [Self::Overview, Self::Compare, Self::Fastest, Self::Noise];

    /// Any unknown name opens the overview.
    pub fn named(name: &str) -> Self {
        let named = Self::ALL.into_iter().find(|tab| tab.name() == name);
        named.unwrap_or(Self::Overview)
    }

    /// The value of `tab` in a link.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overview => "",
            Self::Compare => "compare",
            Self::Fastest => "fastest",
            Self::Noise => "noise",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Compare => "Compare commits",
            Self::Fastest => "Fastest",
            Self::Noise => "Noise",
        }
    }
}

#[test]
fn a_name_opens_its_own_view_and_an_unknown_one_the_first() {
    for screen in Screen::ALL {
        assert_eq!(Screen::named(screen.name()), screen);
    }
    for tab in ResultsTab::ALL {
        assert_eq!(ResultsTab::named(tab.name()), tab);
    }

    assert_eq!(Screen::named("nope"), Screen::Request);
    assert_eq!(ResultsTab::named("nope"), ResultsTab::Overview);
}
