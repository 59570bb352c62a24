// A teacher on BERT. Train synthesis_bert_mspt first.
(import 'synthesis.libsonnet').base('google-bert/bert-base-cased') + {
  trainer+: { initial_weights: 'runs/synthesis_bert_mspt' },
}
