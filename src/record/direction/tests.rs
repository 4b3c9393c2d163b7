use proptest::prelude::*;

use super::direction;
use crate::catalog::Better;
use crate::record::{ShownUnit, split_unit};

/// Each case is a name, or `name|unit`. Commas and lines part them.
fn assert_all(cases: &str, expected: Option<Better>) {
    let cases = cases.split([',', '\n']).map(str::trim);
    let is_wrong = |case: &&str| {
        let (metric, unit) = case.split_once('|').unwrap_or((case, ""));
        !case.is_empty() && direction(metric, unit) != expected
    };

    assert_eq!(Vec::from_iter(cases.filter(is_wrong)), [""; 0]);
}

#[test]
fn qualities_and_speeds_are_better_high() {
    let cases = "
        f1, macro_f1, F1 Score, top1, top-5, Top1Acc, mAP, mAP50-95, map@50, metrics/mAP50(B), AP50,
        mIoU, recall@10, precision, roc_auc, BLEU-4, rougeL, rouge1, psnr|dB, ms_ssim, pass@1,
        exact_match, acc_norm, val/acc, nDCG@10, ms_marco_mrr, win rate, cache_hit_rate, speedup,
        goodput, memory_bandwidth, mfu, ipc, tflops, TFLOPs, rps, MBps, Mbps, QPS, fps, r2,
        accuracy|%, accuracy (%), per_class_accuracy, explained_variance, log_likelihood,
        power_efficiency, compression_ratio, token_per_sec, items_per_second, f/8 bytes_per_second,
        tokens_per_joule, frobs_per_watt, instructions_per_cycle, tokens_per_dollar, tok_s,
        x|tokens/s, x|ops/ms, x|GB/s, x|it/s, x|tokens/J, latency|ops/s, error_handling|ops/s,
        Tokens Per Second|t/s, decode throughput (tokens/sec), throughput_at_p99_latency,
        free_memory, mem_available_mb, uptime|h, time_saved_ms, latency_reduction, memory_savings,
        error_reduction, latency_improvement, BM_latency accuracy, accuracy batch_size=8,
        BM_alloc items_per_second, accuracy_fp16, Accuracy on ImageNet, throughput P50,
        throughput_batch_size_8, real_time_accuracy, cache_hits, success_rate, mean_reward,
        throughput ResNet50, jitter items_per_second, top1_acc (val), mAP 50, Mean IoU, val mAP,
        mAP_small, widgets/s, eval/sec, itemspersec, throughput_bs=8, recall@k=10, token_rate";

    assert_all(cases, Some(Better::Higher));
}

#[test]
fn a_rate_of_something_unwanted_is_never_better_high() {
    let unwanted = "
        failed_requests_per_sec, dropped_frames_per_sec, oom_kills_per_hour, 5xx_per_sec,
        retransmits/s, wakeups_per_sec, lost_packets_per_sec";

    assert_all(unwanted, Some(Better::Lower));
    assert_all("gc_pauses_per_min, memory_growth(MB/h), accuracy_gap", None);
    assert_all(
        "qps_within_latency_slo, time_between_failures",
        Some(Better::Higher),
    );
}

#[test]
fn costs_and_faults_are_better_low() {
    let cases = "
        loss, val_loss, ppl, wer, CER, fid, fid_score, mse, error rate, top1_error, cache_miss_rate,
        branch-misses, ttft, mean_tpot_ms, itl, rtf, real_time_factor, allocations, allocationCount,
        cycles, power, instructions, time_per_section, accuracy_drop, accuracy_loss, frame_drops,
        throughput_stddev, throughput_std, tokens_per_sec_stddev, throughput std|tokens/s,
        errors_per_sec, page_faults_per_sec, x|errors/s, ms_per_token, cycles_per_byte,
        map_insert real_time, BM_Throughput cpu_time, precision_convert_time(ms), recall(ms),
        throughput|ms, x|s/it, x|ns/op, x|J/token, x|W, x|MB, x|B/op, x|allocs/op, x|cycles, x|$/h,
        time_to_accuracy, time_to_first_token, per_token_latency, time_mixed_precision, model_size,
        peak_inference_mem_usage(mb), frameDurationCpuMs P90, Memory Peak Physical|kB, reduction_ms,
        free_memory_time, false_positive_rate, neg_log_likelihood, saved_model_size, max_abs_diff,
        latency mode=throughput, latency (accuracy=high), Hitch Time Ratio|ms per s, cpu_usage|%,
        C.accuracy[n=1] timeNs, failed_requests, latency_batch_size_1, bits_per_byte,
        cost_per_hour, accuracy numErrors, Word Error Rate, TTFT P99, gcCount, errors/s,
        L1-dcache-load-misses, time/s, latency_ms_bs=1";

    assert_all(cases, Some(Better::Lower));
}

#[test]
fn anything_else_is_a_guess() {
    let cases = "
        frobs, score, x|%, x|count, x|frobs, value, temperature, learning_rate, batch_size, top_k,
        BM_Throughput frobs, map_insert, map_insert frobs, roadmap, accelerator, loss_scale, f16,
        memory_score, memory_limit_mb, gpu_utilization, accuracy_delta, throughput_cv, GFLOPs,
        neg_mean_squared_error, error_detection_recall, error_free_rate, bitrate|kbps, std_sort,
        gc.alloc.rate|MB/s, flops_per_token, =, per, @, é";

    assert_all(cases, None);
}

#[test]
fn better_is_taken_as_people_spell_it() {
    for text in [
        " Higher ",
        "MAX",
        "higher_is_better",
        "customBiggerIsBetter",
        "Higher is better",
    ] {
        assert_eq!(Better::parse(text), Some(Better::Higher), "{text}");
    }
    for text in [
        "lower",
        "minimize",
        "less-is-better",
        "the smaller the better",
        "down",
    ] {
        assert_eq!(Better::parse(text), Some(Better::Lower), "{text}");
    }
    for text in ["", "better", "true", "not higher", "higher is worse"] {
        assert_eq!(Better::parse(text), None, "{text}");
    }
}

/// Text made of the pieces that names and units are taken apart at.
fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &str = "ms|Mb|s|per|tokens|time|drop|to|p99|4|µ|É|_|/| |(|)|[|]|=|@|%|\u{a0}";
    let piece = prop::sample::select(Vec::from_iter(PIECES.split('|')));

    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_name_and_unit_can_be_read(metric in awkward_text(), unit in awkward_text()) {
        direction(&metric, &unit);

        let split = split_unit(&metric);
        prop_assert!(split.unit.is_some() || split.stem == metric);
        prop_assert!(ShownUnit::suiting(&unit, [5e6]).factor.is_normal());
    }
}
