//! One file for each result format.

mod benchmarkdotnet;
mod bmf;
mod catch2;
mod criterion;
mod custom;
mod data_js;
mod executorch_llm;
mod go;
mod google;
mod google_console;
mod hyperfine;
mod jetpack;
mod jmh;
mod libtest;
mod llama_bench;
mod lm_eval;
mod minibench;
mod mlperf;
mod onnxruntime;
mod openvino;
mod plain_csv;
mod pytest;
mod sglang;
mod tflite;
mod trtexec;
mod v3;
mod vllm_offline;
mod vllm_serve;
mod xctest;

/// Every reader. The first that fits a JSON object reads it.
pub const READERS: &[&dyn super::reader::Reader] = &[
    &v3::V3,
    &minibench::Minibench,
    &llama_bench::LlamaBench,
    &jetpack::Jetpack,
    &google::GoogleBenchmark,
    &google_console::GoogleConsole,
    &xctest::XcTest,
    // General benchmark tools.
    &hyperfine::Hyperfine,
    &pytest::Pytest,
    &libtest::Libtest,
    &criterion::Criterion,
    &go::Go,
    &jmh::Jmh,
    &benchmarkdotnet::BenchmarkDotNet,
    &catch2::Catch2,
    &bmf::Bmf,
    &custom::Custom,
    &data_js::DataJs,
    // ML runtimes and servers. SGLang's results have vLLM's members too, so it comes first.
    &sglang::Sglang,
    &vllm_serve::VllmServe,
    &vllm_offline::VllmOffline,
    &lm_eval::LmEval,
    &tflite::Tflite,
    &onnxruntime::OnnxRuntime,
    &trtexec::Trtexec,
    &openvino::OpenVino,
    &mlperf::Mlperf,
    &executorch_llm::ExecutorchLlm,
    &plain_csv::PlainCsv,
];
