// GNN1 as in table 5 of the DiSCoMaT paper.
(import 'discomat.libsonnet').paper(1, encoder_lr=1e-5) {
  model+: {
    design+: {
      layers: [[256, 4], [128, 4], [64, 4]],
      regex_feature: 256,
      frequency_feature: 256,
    },
    losses+: { constraint_weight: 50 },
  },
}
