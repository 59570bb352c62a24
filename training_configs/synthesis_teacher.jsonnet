// A teacher: the lower eight layers of a base-sized encoder. It sees few sentences that are no
// synthesis, as they cost much and teach little.
(import 'synthesis.libsonnet') + {
  background:: [],
  model+: { encoder+: { model_name: 'FacebookAI/roberta-base', layers: 8, dropout: 0.2 }, skip_negatives: 0.8 },
  trainer+: {
    num_epochs: 7,
    optimizer+: { lr: 2e-3, parameter_groups: [[['transformer'], { lr: 7e-5, weight_decay: 0.01 }]] },
  },
}
