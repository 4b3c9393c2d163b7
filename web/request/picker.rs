//! A searchable list of names, as an ARIA combobox with a chip for each name that is chosen.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use crate::dashboard::request::picker::{NameList, NameSearch, Suggestion, TypedName};
use crate::dashboard::request::picker::{chosen_names, ends_a_name, with_names, without_name};
use crate::web::state::{Shared, use_shared};

#[component]
pub fn NamePicker(list: NameList) -> impl IntoView {
    let combobox = Combobox::new(use_shared(), list);

    view! {
        <div class="field">
            <p class="name">{list.label()}</p>
            <div class="combo">
                <SearchInput combobox />
                <Suggestions combobox />
            </div>
            <Chips combobox />
        </div>
    }
    .into_any()
}

#[component]
fn SearchInput(combobox: Combobox) -> impl IntoView {
    let active_id = move || Some(combobox.option_id(combobox.active.get()?));

    view! {
        <input
            type="text"
            role="combobox"
            aria-label=combobox.list.label()
            placeholder=combobox.list.placeholder()
            aria-autocomplete="list"
            aria-controls=combobox.id.get_value()
            aria-expanded=move || combobox.is_expanded().to_string()
            aria-activedescendant=active_id
            autocomplete="off"
            spellcheck="false"
            autocapitalize="none"
            prop:value=move || combobox.typed.get()
            on:input=move |event| combobox.on_input(event_target_value(&event))
            on:keydown=move |event| combobox.on_key(&event)
            on:blur=move |_| combobox.on_blur()
            on:click=move |_| combobox.is_open.set(true)
        />
    }
    .into_any()
}

#[component]
fn Suggestions(combobox: Combobox) -> impl IntoView {
    let options = move || {
        let in_sight = combobox.search.read().in_sight(combobox.active.get());
        in_sight
            .into_iter()
            .map(|(index, suggestion)| view! { <SuggestionOption combobox index suggestion /> })
            .collect_view()
    };

    view! {
        <ul
            role="listbox"
            id=combobox.id.get_value()
            aria-label=format!("Known {}", combobox.list.key())
            tabindex="-1"
            hidden=move || !combobox.is_expanded()
        >
            <Show when=move || combobox.is_expanded()>{options}</Show>
        </ul>
    }
    .into_any()
}

#[component]
fn SuggestionOption(combobox: Combobox, index: usize, suggestion: Suggestion) -> impl IntoView {
    let Suggestion { name, about, .. } = suggestion;
    let label = name.clone();
    let is_active = move || combobox.active.get() == Some(index);

    // The field keeps the focus, so that its blur doesn't close the list under the pointer.
    let keep_focus = |event: MouseEvent| event.prevent_default();

    view! {
        <li
            role="option"
            id=combobox.option_id(index)
            aria-selected=move || is_active().to_string()
            on:mousedown=keep_focus
            on:click=move |_| combobox.add(&name)
        >
            {label}
            " "
            <small>{about}</small>
        </li>
    }
    .into_any()
}

/// The chips are not keyed. When one is removed, the next takes over its button and so the focus.
#[component]
fn Chips(combobox: Combobox) -> impl IntoView {
    let chip = move |name: String| {
        let label = name.clone();
        view! {
            <button
                type="button"
                class="chip chosen"
                aria-label=format!("Remove {label}")
                on:click=move |_| combobox.remove(&name)
            >
                {label.clone()}
            </button>
        }
    };
    let chips = move || combobox.chosen.get().into_iter().map(chip).collect_view();

    view! { <div class="row">{chips}</div> }.into_any()
}

/// The signals of one picker, and what each event does to them.
#[derive(Clone, Copy)]
struct Combobox {
    state: Shared,
    list: NameList,
    /// The id of its listbox.
    id: StoredValue<String>,
    chosen: Memo<Vec<String>>,
    typed: RwSignal<String>,
    search: Memo<NameSearch>,
    /// The suggestion that the arrow keys have reached.
    active: RwSignal<Option<usize>>,
    is_open: RwSignal<bool>,
}

impl Combobox {
    fn new(state: Shared, list: NameList) -> Self {
        let chosen = state.derive(move |link| chosen_names(link.get(list.key())));
        let typed = RwSignal::new(String::new());
        let search = move |_: Option<&_>| {
            let catalog = state.catalog.get();
            list.search(&catalog, &chosen.get(), &typed.get())
        };

        Self {
            state,
            list,
            id: StoredValue::new(state.new_id()),
            chosen,
            typed,
            search: Memo::new(search),
            active: RwSignal::new(None),
            is_open: RwSignal::new(false),
        }
    }

    fn option_id(self, index: usize) -> String {
        format!("{}-{index}", self.id.get_value())
    }

    fn is_expanded(self) -> bool {
        self.is_open.get() && !self.search.read().suggestions.is_empty()
    }

    /// Adds the names in a text, and clears the search.
    fn add(self, names: &str) {
        let key = self.list.key();
        let list = with_names(&self.state.peek(key), names);
        self.state.set(key, &list);

        self.typed.set(String::new());
        self.count_as_typed(None);
        self.active.set(None);
        self.is_open.set(false);
    }

    fn count_as_typed(self, name: Option<TypedName>) {
        if name != self.state.typed_name.get_untracked() {
            self.state.typed_name.set(name);
        }
    }

    fn remove(self, name: &str) {
        let key = self.list.key();
        let list = without_name(&self.state.peek(key), name);
        self.state.set(key, &list);
    }

    fn on_input(self, text: String) {
        if ends_a_name(&text) {
            self.add(&text);
            return;
        }

        let catalog = self.state.catalog.get_untracked();
        self.count_as_typed(self.list.whole_name(&catalog, &text));
        self.typed.set(text);
        self.active.set(None);
        self.is_open.set(true);
    }

    fn on_key(self, event: &KeyboardEvent) {
        let search = self.search.get_untracked();
        let active = self.active.get_untracked();

        match event.key().as_str() {
            "ArrowDown" => self.move_to(search.below(active), event),
            "ArrowUp" => self.move_to(search.above(active), event),
            "Enter" => self.add(&search.on_enter(active)),
            "Escape" => self.is_open.set(false),
            _ => {}
        }
    }

    fn move_to(self, suggestion: Option<usize>, event: &KeyboardEvent) {
        // The arrow would otherwise move the text's cursor too.
        event.prevent_default();

        self.active.set(suggestion);
        self.is_open.set(true);
    }

    fn on_blur(self) {
        // Removing a focused field blurs it, by which time its signals may be gone.
        if let Some(search) = self.search.try_get_untracked() {
            self.add(&search.on_leave());
        }
    }
}
