//! The hash behind every stored id.

/// A hash that is the same on every machine and in every release, since ids made from it are
/// stored.
pub fn stable_hash(parts: &[&str]) -> u64 {
    xxhash_rust::xxh64::xxh64(parts.join("\n").as_bytes(), 0)
}
