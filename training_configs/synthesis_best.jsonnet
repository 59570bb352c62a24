// The most accurate config: the shipped model and its three teachers decide together.
(import 'synthesis.libsonnet').data {
  dataset_reader: 'webanno_tsv',
  model: {
    type: 'synthesis_ensemble',
    members: [
      'pretrained:synthesis',
      'runs/synthesis_roberta',
      'runs/synthesis_bert',
      'runs/synthesis_minilm',
    ],
  },
  trainer: { type: 'fit' },
}
