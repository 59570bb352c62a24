// A teacher on RoBERTa. Train synthesis_roberta_mspt first.
(import 'synthesis.libsonnet').base('FacebookAI/roberta-base') + {
  trainer+: { initial_weights: 'runs/synthesis_roberta_mspt' },
}
