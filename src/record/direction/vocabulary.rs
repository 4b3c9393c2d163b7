//! What the words of metrics' names say about their direction.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::catalog::Better;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// More is better: `accuracy`.
    Merit,
    /// Something that is used up: `latency`.
    Cost,
    /// Something that went wrong: `errors`.
    Fault,
    /// How far samples lie apart, which is better small whatever they measure: `stddev`.
    Spread,
    /// How much the word before it fell, which turns its direction round: `drop`.
    Fall,
    /// Room that is left: `free memory`.
    Room,
    /// A time that is better long: `uptime`.
    Endurance,
    /// After it, the word before says nothing any more: `loss_scale`.
    Unclear,
    /// It starts a condition, which is not what is measured: `time_to_accuracy`.
    Condition,
    /// A phrase that is listed only so that its words don't count singly: `batch size`.
    Neutral,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Meaning {
    pub sense: Sense,
    /// Whether it is nearly always what is measured. Other words can also just describe that, as
    /// `hit` does in `latency_cache_hit`.
    pub is_firm: bool,
}

// A phrase is written as one word, which matches `exact_match`, `exactMatch` and `Exact Match`.
// Each word also matches its plural.

const FIRM_MERITS: &str = "
    accuracy acc throughput thruput tput goodput bandwidth speed speedup efficiency hitrate
    hitratio winrate passrate successrate acceptancerate acceptrate framerate compressionratio
    flopsutilization bandwidthutilization mfu hfu mbu ipc rtfx fps qps rps tps iops
    tokenrate datarate transferrate";

const MERITS: &str = "
    f1 f2 fscore fmeasure fbeta top1 top3 top5 top10 map ap ar iou miou dice pq precision recall
    sensitivity specificity tpr tnr truepositive truenegative auc auroc aucroc auprc rocauc prauc
    mcc kappa r2 rsquared explainedvariance pearson pearsonr spearman spearmanr correlation bleu
    sacrebleu bleurt chrf meteor rouge rougel rougelsum cider bertscore clipscore inceptionscore
    psnr ssim msssim vmaf snr sdr sisdr sisnr pesq stoi mos mota idf1 hota ndcg dcg mrr passat
    exactmatch em hit win success correct correctness passed solved reward elo similarity
    likelihood loglikelihood coverage quality availability attainment acceptancelength mmlu gsm8k
    hellaswag humaneval bw perf performance improvement gain";

const FIRM_COSTS: &str = "
    time latency latencies duration elapsed walltime cputime realtime delay overhead ttft ttfb tpot
    itl tbt e2el rtt rtf realtimefactor cpi size footprint cost slowdown consumption";

const COSTS: &str = "
    runtime lat lag pause wait startup overrun memory mem ram vram rss pss uss heap byte alloc
    allocation allocated malloc cycle instruction branches syscall contextswitch contextswitches
    power energy joule watt cpuusage gpuusage price dollar usd co2 emission param parameter mac
    gmac gc backlog queuedepth queuelength bpb bpc growth";

const FIRM_FAULTS: &str = "
    loss losses error err perplexity ppl wer cer mse rmse mae mape smape msle rmsle nll logloss
    neglog negativelog negloglikelihood negativeloglikelihood crossentropy missrate missratio
    degradation";

const FAULTS: &str = "
    fid kid fvd lpips eer ter der ece brier epe absrel kl kld divergence absdiff maxdiff fpr fnr
    falsepositive falsenegative miss misses mispredict misprediction mispredicted mismatch
    mismatches fault fail failed failure crash crashes timeout retry retries dropped stall jank
    janky hitch hitches eviction leak leaked oom violation regret toxicity hallucination warning
    fragmentation graphbreak incorrect gap kill killed rejected lost missed throttled retransmit
    retransmission wakeup restart exception preemption collision underrun spill 4xx 5xx";

const SPREADS: &str = "stddev stdev stderr standarddeviation variance jitter iqr";
const FALLS: &str = "drop decrease decline reduction saved saving";
const ENDURANCES: &str = "uptime batterylife mtbf mttf timetofailure timebetweenfailure";

const ROOMS: &str = "
    freememory freemem freeram freeheap freedisk freespace memoryfree memfree ramfree heapfree
    diskfree freebytes bytesfree availablememory availablemem availableram availmem memoryavailable
    memavailable availablebytes headroom";

const UNCLEAR: &str = "
    scale limit budget threshold target capacity delta diff change cv weight coef timestep bitrate
    processed utilization util";

const CONDITIONS: &str = "to at with within without for on in under over vs after before by during";

const NEUTRAL: &str = "
    batchsize samplesize vocabsize blocksize worldsize inputsize hiddensize windowsize beamsize
    stepsize mixedprecision halfprecision fullprecision singleprecision doubleprecision
    highprecision lowprecision hashmap featuremap";

static MEANINGS: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let firm = [
        (FIRM_MERITS, Sense::Merit),
        (FIRM_COSTS, Sense::Cost),
        (FIRM_FAULTS, Sense::Fault),
        (SPREADS, Sense::Spread),
        (ENDURANCES, Sense::Endurance),
        (ROOMS, Sense::Room),
    ];
    let others = [
        (MERITS, Sense::Merit),
        (COSTS, Sense::Cost),
        (FAULTS, Sense::Fault),
        (FALLS, Sense::Fall),
        (UNCLEAR, Sense::Unclear),
        (CONDITIONS, Sense::Condition),
        (NEUTRAL, Sense::Neutral),
    ];

    let mut meanings = HashMap::new();
    for (lists, is_firm) in [(&firm[..], true), (&others[..], false)] {
        for &(list, sense) in lists {
            let meaning = Meaning { sense, is_firm };
            meanings.extend(list.split_whitespace().map(|word| (word, meaning)));
        }
    }
    meanings
});

/// The phrase is in lower case, with nothing between its words.
pub fn meaning(phrase: &str) -> Option<Meaning> {
    // Two letters and an `s` are seldom a plural: `ems` and `ins` are not.
    let singular = phrase.strip_suffix('s').filter(|rest| rest.len() > 2);

    let found = MEANINGS.get(phrase).or_else(|| MEANINGS.get(singular?));
    found.copied()
}

impl Sense {
    pub fn better(self) -> Option<Better> {
        match self {
            Self::Merit | Self::Room | Self::Endurance => Some(Better::Higher),
            Self::Cost | Self::Fault | Self::Spread => Some(Better::Lower),
            Self::Fall | Self::Unclear | Self::Condition | Self::Neutral => None,
        }
    }
}
