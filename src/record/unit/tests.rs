use super::{ShownUnit, Unit, split_unit};

fn factor(from: &str, to: &str) -> Option<f64> {
    Unit::parse(from)?.factor_to(&Unit::parse(to)?)
}

#[test]
fn units_of_one_dimension_convert() {
    #[rustfmt::skip]
    let cases = [
        ("s", "ms", 1e3), ("\u{b5}s", "ns", 1e3), ("\u{3bc}s", "usec", 1.0), ("h", "min", 60.0),
        ("Seconds", "millis", 1e3), (" MS ", "msec", 1.0), ("ps", "ns", 1e-3), ("(ms)", "s", 1e-3),
        ("MB", "kB", 1e3), ("mb", "KB", 1e3), ("kb", "bytes", 1e3), ("GiB", "MiB", 1024.0),
        ("KiB", "B", 1024.0), ("MB", "Mb", 8.0), ("MBps", "Mbps", 8.0), ("Gbps", "MB/s", 125.0),
        ("Mbit/s", "kbps", 1e3), ("GB/s", "bytes per second", 1e9), ("MiB/s", "KiB/ms", 1.024),
        ("J", "mJ", 1e3), ("MJ", "mJ", 1e9), ("mj", "mJ", 1.0), ("mWh", "J", 3.6), ("W", "mW", 1e3),
        ("GHz", "MHz", 1e3), ("kHz", "1/s", 1e3), ("/s", "per minute", 60.0), ("M", "k", 1e3),
        ("k", "count", 1e3), ("TFLOPS", "GFLOP/s", 1e3), ("tflops", "GFLOPs", 1e3),
        ("TFLOPs/s", "TFLOPS", 1.0), ("tok/s", "tokens per second", 1.0), ("t/s", "tps", 1.0),
        ("ops/ms", "ops/s", 1e3), ("rps", "req/min", 60.0), ("qps", "queries/sec", 1.0),
        ("fps", "frames/s", 1.0), ("ns/op", "ns/iter", 1.0), ("s/it", "ms/op", 1e3),
        ("ms/token", "us/tok", 1e3), ("J/token", "mJ/token", 1e3), ("Mops/s", "ops/s", 1e6),
        ("k tokens/s", "tokens/s", 1e3), ("s/1k tokens", "ms/token", 1.0), ("ratio", "%", 100.0),
        ("Widgets/s", "widget/min", 60.0), ("tokens/s/gpu", "tokens/gpu/min", 60.0),
        ("frobs", "frobs", 1.0), ("°C", "°C", 1.0),
    ];

    for (from, to, expected) in cases {
        let found = factor(from, to).unwrap_or(f64::NAN);
        assert!(
            (found / expected - 1.0).abs() < 1e-12,
            "{from} to {to}: {found}"
        );
    }
}

#[test]
fn other_units_do_not() {
    #[rustfmt::skip]
    let cases = [
        ("ms", "J"), ("J", "W"), ("tokens/s", "requests/s"), ("s/it", "it/s"), ("MB", "MB/s"),
        ("ms", "ms/token"), ("m", "min"), ("m", "M"), ("mV", "MV"), ("%", "count"), ("B", "M"),
        ("MT/s", "tokens/s"), ("frobs", "widgets"), ("ms", " "),
    ];

    for (from, to) in cases {
        assert_eq!(factor(from, to), None, "{from} to {to}");
    }
}

#[test]
fn a_power_of_ten_converts_exactly() {
    let unit = |text| Unit::parse(text).unwrap();
    assert_eq!(unit("us").convert(9.0, &unit("ms")), Some(0.009));
}

#[test]
fn names_that_differ_only_in_their_unit_have_one_stem() {
    #[rustfmt::skip]
    let cases = [
        ("latency(ms)", "latency (us)", 1e3), ("latency [s]", "latency_ms", 1e3),
        ("latency_s", "latency µs", 1e6), ("timeMs", "timeNs", 1e6), ("sizeMb", "sizeKb", 1e3),
        ("size_mb", "size_bytes", 1e6), ("sizeMiB", "size (KiB)", 1024.0),
        ("throughput(tokens/sec)", "throughput_tokens_per_min", 60.0),
        ("tokens_per_sec", "tokens_per_min", 60.0), ("energy_j", "energy_mj", 1e3),
        ("ENERGY_J", "ENERGY_MJ", 1e3), ("latency_ms_p99", "latency_us_p99", 1e3),
        ("latency_p99_ms", "latency_p99_us", 1e3), ("latency_ms_decode", "latency_us_decode", 1e3),
        ("frameDurationCpuMs P90", "frameDurationCpuUs P90", 1e3),
        ("latency(ms) batch=1", "latency(us) batch=1", 1e3), ("ms_per_token", "us_per_token", 1e3),
        ("time_ms[n_threads=2]", "time_us[n_threads=2]", 1e3), ("p99Ms", "p99Us", 1e3),
        ("C.start[n=1] timeMs", "C.start[n=1] timeNs", 1e6), ("seconds", "ms", 1e3),
        ("f/8 mb_per_second", "f/8 bytes_per_second", 1e6), ("read_gb_s", "read_mb_s", 1e3),
        ("upload_MBps", "upload_Mbps", 8.0), ("accuracy (ratio)", "accuracy (%)", 100.0),
        ("eval/tokens/s", "eval/tokens/min", 60.0), ("mean_s", "mean_ms", 1e3),
        ("Time to first token (s)", "Time to first token (ms)", 1e3),
    ];

    for (first, second, expected) in cases {
        let [a, b] = [first, second].map(split_unit);
        assert_eq!(a.stem, b.stem, "{first} and {second}");

        let found = factor(&a.unit.unwrap_or_default(), &b.unit.unwrap_or_default());
        let error = found.map(|found| (found / expected - 1.0).abs());
        assert!(
            error.is_some_and(|error| error < 1e-12),
            "{first}: {found:?}"
        );
    }
    assert_eq!(split_unit("latency (ms) batch=1").stem, "latency batch=1");
}

#[test]
fn what_only_looks_like_a_unit_stays_in_the_name() {
    #[rustfmt::skip]
    let names = [
        "latency_min", "latency (min)", "llama_7b", "model_m", "top_k", "recall@5", "time(batch=1)",
        "ms_marco_mrr", "ms_ssim", "val_ms_ssim", "latency_ms_marco", "AP_s", "APs", "AP (s)",
        "metrics/mAP50(B)", "latency_vit_s", "latency_vit_h", "copy_4kb", "copy_4_kb", "copy4Kb",
        "BM_sleep_ms real_time", "BM_time_us real_time", "time timeout_ms=5", "wer_en_us",
        "latency_us_east", "time_to_first_byte", "latency (op)", "cost_per_mb", "widgets_sec",
        "compression_ratio", "val_hr", "pp64+tg16 @ d32", "time_per_section", "", "=", "(", "é(µ",
    ];

    for name in names {
        let split = split_unit(name);
        assert_eq!((split.stem.as_str(), split.unit), (name, None));
    }
}

#[test]
fn different_metrics_have_different_stems() {
    #[rustfmt::skip]
    let cases = [
        ("tokens_per_sec", "requests_per_sec"), ("tokens_per_sec", "tokens"), ("fps", "qps"),
        ("f items_per_second", "f bytes_per_second"), ("ops_per_sec", "iters_per_sec"),
        ("latency_ms_p50", "latency_ms_p99"), ("time(ms) n=1", "time(ms) n=2"), ("bytes", "ms"),
        ("copy_kb time_ms", "copy_mb time_ms"), ("ms_per_token", "ms_per_request"),
    ];

    for (first, second) in cases {
        assert_ne!(split_unit(first).stem, split_unit(second).stem);
    }
}

#[test]
fn values_are_shown_in_a_unit_of_their_size_and_family() {
    #[rustfmt::skip]
    let cases: [(&str, &[f64], &str); 19] = [
        ("us", &[5000.0, 10000.0], "ms"), ("µs", &[900.0, 1100.0], "µs"), ("s", &[0.002], "ms"),
        ("ms", &[-13000.0, 0.0], "s"), ("s", &[7200.0], "h"), ("ns", &[1.0, 5e9], "ms"),
        ("B", &[2147483648.0], "GB"), ("KiB", &[4096.0], "MiB"), ("B", &[0.5], "B"),
        ("Mbps", &[2500.0], "Gbit/s"), ("ns/op", &[2e6], "ms/op"), ("mWh", &[2e3], "Wh"),
        ("tokens/s", &[45000.0], "tokens/s"), ("items/s", &[7e6], "M items/s"),
        ("count", &[7e6], "count"), ("frobs", &[7e6], "frobs"), ("", &[7e6], ""),
        ("ms", &[0.0, f64::NAN], "ms"), ("GFLOPs", &[4e3], "TFLOPs"),
    ];

    for (unit, values, expected) in cases {
        let shown = ShownUnit::suiting(unit, values.iter().copied());
        assert_eq!(shown.name, expected, "{values:?} {unit}");
        assert_eq!(shown.factor, factor(unit, expected).unwrap_or(1.0));
    }
}
