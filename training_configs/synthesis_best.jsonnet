// The most accurate config on dev: the shipped model's three teachers decide together. Train those first.
(import 'synthesis.libsonnet').data {
  dataset_reader: 'webanno_tsv',
  model: {
    type: 'synthesis_ensemble',
    members: ['runs/synthesis_minilm', 'runs/synthesis_roberta', 'runs/synthesis_bert'],
  },
  trainer: { type: 'fit' },
}
