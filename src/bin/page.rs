//! The WebAssembly entry point of the page.

fn main() {
    idokoro_app::page::mount_page();
}
