//! Shows a panic on the page, which would otherwise just stop responding.

use std::cell::RefCell;
use std::panic;
use std::sync::Once;

use leptos::prelude::document;
use wasm_bindgen::JsValue;
use web_sys::Element;

const WHAT_TO_DO: &str =
    "Reload the page to go on. This is a bug: please report it with this text.";

thread_local! {
    /// The elements that views are mounted in. They share one module, so a panic concerns them all.
    static ROOTS: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

/// While this lives, a panic's message appears at the top of its element.
pub struct CrashNotice {
    root: Element,
}

impl CrashNotice {
    pub fn new(root: Element) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(extend_panic_hook);

        ROOTS.with_borrow_mut(|roots| roots.push(root.clone()));
        Self { root }
    }
}

impl Drop for CrashNotice {
    fn drop(&mut self) {
        ROOTS.with_borrow_mut(|roots| roots.retain(|root| *root != self.root));
    }
}

fn extend_panic_hook() {
    let log_to_console = panic::take_hook();

    panic::set_hook(Box::new(move |info| {
        log_to_console(info);

        // Taking the roots keeps the panics that follow from the first off the page.
        for root in ROOTS.take() {
            // If even this fails, the console has the message.
            let _ = show(&root, &format!("benchmatrix {info}\n{WHAT_TO_DO}"));
        }
    }));
}

/// It uses the DOM directly, since Leptos may be what has panicked.
fn show(root: &Element, message: &str) -> Result<(), JsValue> {
    let alert = document().create_element("div")?;
    alert.set_class_name("note bad");
    alert.set_attribute("role", "alert")?;
    alert.set_text_content(Some(message));

    // The styles apply only under `.bm`, and the view may not have drawn its own yet.
    let frame = document().create_element("div")?;
    frame.set_class_name("bm");
    frame.append_child(&alert)?;

    root.prepend_with_node_1(&frame)
}
