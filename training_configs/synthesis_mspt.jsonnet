// The first stage: MSPT, with its labels turned into PcMSP's.
(import 'synthesis.libsonnet') + {
  dataset_reader+: { reader: 'mspt_as_pcmsp' },
  train_data_path: ['mspt/train.jsonl', 'mspt/dev.jsonl'],
  trainer+: { num_epochs: 2 },
}
