//! Keeps large, lasting things out of the workers' own heaps.

/// Makes something on a thread of its own. glibc gives each thread a heap, and hands that of one which has ended to the
/// next. Every set is then built in the room that the last one left, and not once in each worker's heap.
pub fn apart<V: Send>(make: impl Fn() -> V + Sync) -> V {
    std::thread::scope(
        |scope| match std::thread::Builder::new().spawn_scoped(scope, &make) {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => make(),
        },
    )
}
